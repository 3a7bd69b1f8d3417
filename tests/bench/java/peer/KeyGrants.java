import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnsafeByteOperations;
import java.nio.charset.StandardCharsets;
import lootworks.v1.AuditEvent;
import lootworks.v1.CrateStats;
import lootworks.v1.CratesCommand;
import lootworks.v1.CratesResult;
import lootworks.v1.GiveKeys;
import lootworks.v1.Head;
import lootworks.v1.Header;
import lootworks.v1.Movement;
import lootworks.v1.Receipt;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.bouncycastle.crypto.digests.Blake2bDigest;

/** Gives keys once for each request id. Its receipts never expire, so it needs no index of them. */
final class KeyGrants extends Rule {
    private static final int FINGERPRINT_BYTES = 16;

    private final Blake2bDigest digest = new Blake2bDigest(FINGERPRINT_BYTES * Byte.SIZE);
    private KeyValueStore<byte[], byte[]> receipts;

    KeyGrants(String configVersion) {
        super("crates", "give_keys", configVersion);
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        super.init(context);
        receipts = context.getStateStore(Peer.RECEIPTS);
    }

    @Override
    void decide(Record<byte[], byte[]> record) throws InvalidProtocolBufferException {
        CratesCommand command = CratesCommand.parseFrom(record.value());
        Header header = command.getHeader();
        byte[] key = (header.getSubject() + "/" + header.getRequestId()).getBytes(StandardCharsets.UTF_8);
        ByteString fingerprint = fingerprint(command.getGiveKeys());
        byte[] stored = receipts.get(key);
        if (stored != null) {
            reply(record, header, repeat(Receipt.parseFrom(stored), fingerprint));
            return;
        }
        byte[] result = give(record, header, command.getGiveKeys());
        Receipt.Builder receipt = Receipt.newBuilder()
                .setFingerprint(fingerprint)
                .setResult(UnsafeByteOperations.unsafeWrap(result))
                .setIssuedAtMs(header.getIssuedAtMs())
                .setLongLived(true);
        receipts.put(key, receipt.build().toByteArray());
        reply(record, header, result);
    }

    private byte[] give(Record<byte[], byte[]> record, Header header, GiveKeys give)
            throws InvalidProtocolBufferException {
        Head.Builder head = nextHead(record);
        Movement movement = credit(head, "keys", give.getCrate(), give.getAmount(), give.getReason());
        AuditEvent.Builder audit =
                auditOf(record, header, head).addMovements(movement).addOrderLines("keys:" + give.getCrate());
        record(record, head, audit);
        CrateStats.Builder stats = CrateStats.newBuilder()
                .setCrate(give.getCrate())
                .setKeys(movement.getBalance())
                .setMaxOpenAtOnce(1)
                .setKeysPerOpening(1)
                .setRewardsPerOpening(1);
        return CratesResult.newBuilder().setHeader(resultHeaderOf(audit)).setCrateStats(stats).build().toByteArray();
    }

    private static byte[] repeat(Receipt receipt, ByteString fingerprint) throws InvalidProtocolBufferException {
        if (!receipt.getFingerprint().equals(fingerprint)) {
            throw new StreamsException("A request id was used for another request.");
        }
        CratesResult.Builder result = CratesResult.newBuilder().mergeFrom(receipt.getResult());
        result.getHeaderBuilder().setRepeated(true);
        return result.build().toByteArray();
    }

    private ByteString fingerprint(GiveKeys give) {
        byte[] body = give.toByteArray();
        byte[] hash = new byte[FINGERPRINT_BYTES];
        digest.update(body, 0, body.length);
        digest.doFinal(hash, 0);
        return UnsafeByteOperations.unsafeWrap(hash);
    }
}
