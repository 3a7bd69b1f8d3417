import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import org.bouncycastle.crypto.digests.Blake2bDigest;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.engines.ChaChaEngine;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;
import org.bouncycastle.util.Pack;

/** The keyed stream that lib/base/dice.h and dice_period.h define, for the first part of each day. */
final class Dice {
    private static final int KEY_BYTES = 32;
    private static final int PARTS = 100;
    private static final long DAY_MS = 86_400_000;

    private final byte[] name;
    private final byte[] secretKey = new byte[KEY_BYTES];
    private final ChaChaEngine stream = new ChaChaEngine();
    private final byte[] subjectKey = new byte[KEY_BYTES];
    private final byte[] zeros = new byte[Long.BYTES];
    private final byte[] word = new byte[Long.BYTES];
    private long day = -1;
    private String keyId;
    private Blake2bDigest keyed;

    Dice(byte[] secret, String worker) {
        Blake2bDigest plain = new Blake2bDigest(KEY_BYTES * Byte.SIZE);
        plain.update(secret, 0, secret.length);
        plain.doFinal(secretKey, 0);
        name = (worker + "\0").getBytes(StandardCharsets.UTF_8);
    }

    /** Moves on to the key of the day that holds this time, and returns that key's id. */
    String keyAt(long timeMs) {
        if (timeMs / DAY_MS > day) {
            day = timeMs / DAY_MS;
            String date = LocalDate.ofEpochDay(day).toString();
            byte[] key = new byte[KEY_BYTES];
            Blake2bDigest last = new Blake2bDigest(secretKey, KEY_BYTES, null, null);
            last.update((byte) 0);
            last.update(name, 0, name.length);
            last.update(date.getBytes(StandardCharsets.UTF_8), 0, date.length());
            last.doFinal(key, 0);
            SHA256Digest step = new SHA256Digest();
            for (int part = PARTS - 1; part > 0; part--) {
                step.update(key, 0, KEY_BYTES);
                step.doFinal(key, 0);
            }
            keyed = new Blake2bDigest(key, KEY_BYTES, null, null);
            keyId = "1/" + date + "/0";
        }
        return keyId;
    }

    double roll(byte[] subject, long counter) {
        keyed.update(name, 0, name.length);
        keyed.update(subject, 0, subject.length);
        keyed.doFinal(subjectKey, 0);
        stream.init(true, new ParametersWithIV(new KeyParameter(subjectKey), zeros));
        if (counter > 0) {
            stream.skip(counter * Long.BYTES);
        }
        stream.processBytes(zeros, 0, Long.BYTES, word, 0);
        return (Pack.littleEndianToLong(word, 0) >>> 11) * 0x1p-53;
    }
}
