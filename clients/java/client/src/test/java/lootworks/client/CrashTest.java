package lootworks.client;

import static lootworks.client.Rig.ALICE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import lootworks.v1.ConfirmDelivery;
import lootworks.v1.DoubtDelivery;
import lootworks.v1.HandoverAnswer;
import lootworks.v1.OpenCase;
import lootworks.v1.ReleaseDelivery;
import lootworks.v1.RepairItem;
import org.junit.jupiter.api.Test;

/** Steps the client, the game and the saves in random order, with crashes and disk faults. */
class CrashTest {
    private static final int SEEDS = 300;
    private static final int STEPS = 400;

    private static final class Run {
        final Rig rig = new Rig().restart();
        final Random random;

        /** The ids of the deliveries given and the stakes taken, in memory and in the last save. */
        List<String> inventory = new ArrayList<>();

        List<String> saved = List.of();
        final Queue<Runnable> saving = new ArrayDeque<>();
        final List<String> handedOver = new ArrayList<>();
        final List<String> everGiven = new ArrayList<>();

        /** What the cluster was told about each id. */
        final Map<String, Class<?>> told = new HashMap<>();

        boolean here;

        Run(long seed) {
            random = new Random(seed);
            rig.settle();
        }

        void act() {
            switch (random.nextInt(12)) {
                case 0 ->
                        rig.client
                                .workshop()
                                .repair(
                                        ALICE,
                                        Offer.ofItems(List.of(Rig.SWORD), id -> inventory.add(id)));
                case 1 -> handOver();
                case 2, 3 -> runOneGameTask();
                case 4 -> save();
                case 5 -> Optional.ofNullable(saving.poll()).ifPresent(Runnable::run);
                case 6 -> comeOrGo();
                case 7 -> misfortune();
                case 8 -> rig.nowMs += random.nextInt(2_000);
                default -> rig.step();
            }
            readWhatWasSent(random.nextInt(4) > 0);
        }

        void handOver() {
            handedOver.add("d" + handedOver.size());
            rig.notice(Worker.MAILBOX, ALICE, rig.handover("d" + (handedOver.size() - 1)).build());
        }

        void runOneGameTask() {
            Optional.ofNullable(rig.gameTasks.poll()).ifPresent(Runnable::run);
            rig.given.forEach(handover -> inventory.add(handover.getDeliveryId()));
            rig.given.forEach(handover -> everGiven.add(handover.getDeliveryId()));
            rig.given.clear();
        }

        /** One save in three is an autosave that the plugin never hears of. */
        void save() {
            if (here) {
                List<String> captured = List.copyOf(inventory);
                Save save = random.nextInt(3) > 0 ? rig.client.playerSaving(ALICE) : () -> {};
                saving.add(() -> saved = captured);
                saving.add(save::done);
            }
        }

        void comeOrGo() {
            if (here && random.nextInt(3) == 0) {
                rig.client.playerQuit(ALICE);
                if (random.nextInt(4) > 0) {
                    save();
                }
                here = false;
            } else if (!here && saving.isEmpty()) {
                inventory = new ArrayList<>(saved);
                rig.client.playerLoaded(ALICE, "Alice");
                here = true;
            }
        }

        void misfortune() {
            rig.diskFails = random.nextInt(5) == 0;
            if (random.nextInt(5) == 0) {
                crash();
            }
        }

        void crash() {
            rig.diskFails = false;
            saving.clear();
            here = false;
            rig.restart();
        }

        void readWhatWasSent(boolean answers) {
            for (Packet packet : rig.sent) {
                Message body = packet.body();
                FieldDescriptor delivery =
                        body.getDescriptorForType().findFieldByName("delivery_id");
                if (delivery == null && !(body instanceof RepairItem || body instanceof OpenCase)) {
                    continue;
                }
                String id =
                        delivery != null
                                ? (String) body.getField(delivery)
                                : packet.header().getRequestId();
                assertEquals(
                        told.computeIfAbsent(id, unused -> body.getClass()), body.getClass(), id);
                if (answers) {
                    Message answer =
                            HandoverAnswer.newBuilder().setDeliveryId(id).setHandover(1).build();
                    rig.publish(
                            packet.worker(),
                            Rig.answering(packet),
                            delivery != null ? answer : null);
                }
            }
            rig.sent.clear();
        }

        void finish() {
            crash();
            do {
                readWhatWasSent(true);
                rig.pass(1);
            } while (!rig.sent.isEmpty());
        }

        void check() {
            assertEquals(Set.copyOf(saved).size(), saved.size(), "Nothing is given twice.");
            assertTrue(told.keySet().containsAll(saved), "The cluster hears of each saved change.");
            // One that a crash finds unread is the mailbox's to take back.
            assertTrue(told.keySet().containsAll(everGiven), "Each hand-over that was given ends.");
            told.forEach(
                    (id, word) -> {
                        if (word != OpenCase.class && word != DoubtDelivery.class) {
                            assertEquals(
                                    word != ReleaseDelivery.class,
                                    saved.contains(id),
                                    id + " " + word);
                        }
                    });
        }
    }

    @Test
    void theClusterIsToldOnlyWhatTheLastSaveBearsOut() {
        Set<Class<?>> words = new HashSet<>();
        for (int seed = 0; seed < SEEDS; seed++) {
            Run run = new Run(seed);
            try {
                IntStream.range(0, STEPS).forEach(unused -> run.act());
                run.finish();
                run.check();
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Seed " + seed, e);
            }
            words.addAll(run.told.values());
        }
        assertEquals(
                Set.of(
                        RepairItem.class,
                        OpenCase.class,
                        ConfirmDelivery.class,
                        ReleaseDelivery.class,
                        DoubtDelivery.class),
                words);
    }
}
