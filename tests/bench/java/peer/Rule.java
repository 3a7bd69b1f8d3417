import com.google.protobuf.InvalidProtocolBufferException;
import lootworks.v1.AuditEvent;
import lootworks.v1.Balance;
import lootworks.v1.Head;
import lootworks.v1.Header;
import lootworks.v1.Movement;
import lootworks.v1.ResultHeader;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;

/** What both rules share: a player's head row, its balances, and the two outputs. */
abstract class Rule implements Processor<byte[], byte[], byte[], byte[]> {
    private final String worker;
    private final String command;
    private final String configVersion;
    private ProcessorContext<byte[], byte[]> context;
    private KeyValueStore<byte[], byte[]> heads;

    Rule(String worker, String command, String configVersion) {
        this.worker = worker;
        this.command = command;
        this.configVersion = configVersion;
    }

    abstract void decide(Record<byte[], byte[]> record) throws InvalidProtocolBufferException;

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        this.context = context;
        heads = context.getStateStore(Peer.HEADS);
    }

    @Override
    public final void process(Record<byte[], byte[]> record) {
        try {
            decide(record);
        } catch (InvalidProtocolBufferException cause) {
            throw new StreamsException(cause);
        }
    }

    /** The player's row, with the sequence number that this decision takes. */
    final Head.Builder nextHead(Record<byte[], byte[]> record) throws InvalidProtocolBufferException {
        byte[] stored = heads.get(record.key());
        Head.Builder head = Head.newBuilder();
        if (stored != null) {
            head.mergeFrom(stored);
        }
        return head.setSequence(head.getSequence() + 1);
    }

    private static int find(Head.Builder head, String ledger, String id) {
        for (int i = 0; i < head.getBalancesCount(); i++) {
            Balance balance = head.getBalances(i);
            if (balance.getId().equals(id) && balance.getLedger().equals(ledger)) {
                return i;
            }
        }
        return -1;
    }

    static long balance(Head.Builder head, String ledger, String id) {
        int at = find(head, ledger, id);
        return at < 0 ? 0 : head.getBalances(at).getAmount();
    }

    static Movement credit(Head.Builder head, String ledger, String id, long amount, String reason) {
        int at = find(head, ledger, id);
        long after = Math.addExact(at < 0 ? 0 : head.getBalances(at).getAmount(), amount);
        Balance balance = Balance.newBuilder().setLedger(ledger).setId(id).setAmount(after).build();
        if (at < 0) {
            head.addBalances(balance);
        } else {
            head.setBalances(at, balance);
        }
        return Movement.newBuilder()
                .setLedger(ledger).setId(id).setDelta(amount).setBalance(after).setReason(reason)
                .build();
    }

    final AuditEvent.Builder auditOf(Record<byte[], byte[]> record, Header header, Head.Builder head) {
        return AuditEvent.newBuilder()
                .setWorker(worker)
                .setSubject(header.getSubject())
                .setSequence(head.getSequence())
                .setDecidedAtMs(record.timestamp())
                .setCommand(command)
                .setRequestId(header.getRequestId())
                .setServerId(header.getServerId())
                .setActor(header.getActor())
                .setRealm(header.getRealm())
                .setConfigVersion(configVersion);
    }

    final ResultHeader resultHeaderOf(AuditEvent.Builder audit) {
        return ResultHeader.newBuilder()
                .setSubject(audit.getSubject())
                .setRequestId(audit.getRequestId())
                .setCommand(command)
                .setSequence(audit.getSequence())
                .setDecidedAtMs(audit.getDecidedAtMs())
                .setConfigVersion(configVersion)
                .build();
    }

    final void record(Record<byte[], byte[]> record, Head.Builder head, AuditEvent.Builder audit) {
        heads.put(record.key(), head.build().toByteArray());
        context.forward(record.withValue(audit.build().toByteArray()), Peer.AUDIT);
    }

    final void reply(Record<byte[], byte[]> record, Header header, byte[] result) {
        byte[] server = header.getReplyToBytes().toByteArray();
        context.forward(new Record<>(server, result, record.timestamp()), Peer.RESULTS);
    }
}
