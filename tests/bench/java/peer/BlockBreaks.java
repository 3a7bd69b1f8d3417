import com.google.protobuf.InvalidProtocolBufferException;
import java.util.Map;
import lootworks.v1.AuditEvent;
import lootworks.v1.Fact;
import lootworks.v1.FragmentsCommand;
import lootworks.v1.FragmentsEarned;
import lootworks.v1.FragmentsOutcome;
import lootworks.v1.FragmentsResult;
import lootworks.v1.Head;
import lootworks.v1.Movement;
import lootworks.v1.Roll;
import org.apache.kafka.streams.processor.api.Record;

/** Pays fragments for a block, at the odds of config/yRankup/fragments.yml. It keeps no leaderboard. */
final class BlockBreaks extends Rule {
    private record Source(String name, String purpose, double chance, long thousandths) {
        Source(String name, double chance, long thousandths) {
            this(name, "block:" + name, chance, thousandths);
        }
    }

    private static final String LEDGER = "fragments";
    private static final Map<String, Source> SOURCES = Map.of(
            "STONE", new Source("STONE", 0.25, 1_000),
            "DEEPSLATE", new Source("DEEPSLATE", 0.25, 1_500),
            "OAK_LOG", new Source("OAK_LOG", 0.5, 2_000),
            "COAL_ORE", new Source("COAL_ORE", 1, 5_000),
            "IRON_ORE", new Source("IRON_ORE", 1, 12_000));

    private final Dice dice;

    BlockBreaks(String configVersion, Dice dice) {
        super("fragments", "block_broken", configVersion);
        this.dice = dice;
    }

    @Override
    void decide(Record<byte[], byte[]> record) throws InvalidProtocolBufferException {
        FragmentsCommand command = FragmentsCommand.parseFrom(record.value());
        Source source = SOURCES.get(command.getBlockBroken().getMaterial());
        Head.Builder head = nextHead(record);
        AuditEvent.Builder audit = auditOf(record, command.getHeader(), head);
        FragmentsEarned.Builder earned = FragmentsEarned.newBuilder();

        if (source.chance() >= 1 || hits(record.key(), source, head, audit)) {
            Movement movement = credit(head, LEDGER, "", source.thousandths(), "block");
            audit.addMovements(movement).addFacts(Fact.newBuilder().setName("block").setValue(source.name()));
            earned.setOutcome(FragmentsOutcome.FRAGMENTS_OUTCOME_PAID)
                    .setHits(1)
                    .setThousandths(source.thousandths())
                    .setBalanceThousandths(movement.getBalance());
        } else {
            earned.setOutcome(FragmentsOutcome.FRAGMENTS_OUTCOME_MISSED)
                    .setBalanceThousandths(balance(head, LEDGER, ""));
        }
        record(record, head, audit);
        FragmentsResult.Builder result =
                FragmentsResult.newBuilder().setHeader(resultHeaderOf(audit)).setFragmentsEarned(earned);
        reply(record, command.getHeader(), result.build().toByteArray());
    }

    private boolean hits(byte[] subject, Source source, Head.Builder head, AuditEvent.Builder audit) {
        long counter = head.getDiceCounter();
        audit.setDiceKeyId(dice.keyAt(audit.getDecidedAtMs()));
        double value = dice.roll(subject, counter);
        boolean hit = value < source.chance();
        head.setDiceCounter(counter + 1);
        audit.addRolls(Roll.newBuilder()
                .setPurpose(source.purpose())
                .setFirstCounter(counter)
                .addValues(value)
                .addPicks(hit ? 0 : 1)
                .addChances(source.chance())
                .addChances(1 - source.chance()));
        return hit;
    }
}
