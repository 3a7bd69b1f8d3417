import java.nio.charset.StandardCharsets;
import org.bouncycastle.crypto.digests.Blake2bDigest;
import org.bouncycastle.crypto.engines.ChaChaEngine;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;
import org.bouncycastle.util.Pack;

/** The keyed stream that lib/base/dice.h defines. */
final class Dice {
    private static final int KEY_BYTES = 32;

    private final byte[] name;
    private final Blake2bDigest keyed;
    private final ChaChaEngine stream = new ChaChaEngine();
    private final byte[] subjectKey = new byte[KEY_BYTES];
    private final byte[] zeros = new byte[Long.BYTES];
    private final byte[] word = new byte[Long.BYTES];

    Dice(byte[] secret, String worker) {
        byte[] key = new byte[KEY_BYTES];
        Blake2bDigest plain = new Blake2bDigest(KEY_BYTES * Byte.SIZE);
        plain.update(secret, 0, secret.length);
        plain.doFinal(key, 0);
        keyed = new Blake2bDigest(key, KEY_BYTES, null, null);
        name = (worker + "\0").getBytes(StandardCharsets.UTF_8);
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
