package lootworks.client;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.protobuf.Descriptors.FieldDescriptor;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class ApiTest {
    private static final Set<String> NOT_FOR_PLUGINS =
            Set.of(
                    // The client sends these by itself.
                    "ClaimPlayer",
                    "ReleasePlayer",
                    "ConfirmDelivery",
                    "ReleaseDelivery",
                    "DoubtDelivery",
                    "TakeBossOrder",
                    "FinishBossOrder",
                    "HoldSkills",
                    "ReleaseSkills",
                    "StartDelivery",
                    "ReportSave",
                    // Only workers send these.
                    "ChargeCost",
                    "ClaimStock",
                    "CostCharged",
                    "CountOnlineGift",
                    "EndServerClaim",
                    "RefundCost",
                    "ReturnStock",
                    "StockClaimed",
                    "StockCounts",
                    "VisitOnline",
                    "RecordName",
                    "ForgetName",
                    "RefundPartitionOpenings",
                    // The desk sends these.
                    "AddToken",
                    "CheckCredential",
                    "ClaimOrderId",
                    "GetOrder",
                    "ListActions",
                    "ListRefunds",
                    "ListTokens",
                    "MarkOrder",
                    "PlaceOrder",
                    "RedactAction",
                    "RequestAction",
                    "RevokeToken",
                    "SetSession",
                    "SettleAction",
                    // These are steps of operators' verbs, and go through Sender.send if need be.
                    "CancelWaitingGrant",
                    "EndOnlineGift",
                    "ForgetDamager",
                    "GetDeadLetterReplay",
                    "GetOnlineGift",
                    "ListOnline",
                    "RestockReward",
                    "SetDailyStreak",
                    "ListPending",
                    "ListRealms",
                    "ListWaitingGrants",
                    "MoveDelivery",
                    "RecordReload",
                    "ReplayDeadLetter",
                    "RevokeDelivery");

    @Test
    void everyCommandOfAWorkersOwnHasATypedMethod() throws ReflectiveOperationException {
        Rig rig = new Rig().restart().withAlice();
        Set<String> untyped = new TreeSet<>();
        for (Worker worker : Worker.values()) {
            Worker.bodies(worker.command).getFields().stream()
                    .map(FieldDescriptor::getMessageType)
                    .filter(type -> !type.getFile().getName().endsWith("admin.proto"))
                    .forEach(type -> untyped.add(type.getName()));
        }
        rig.sent.clear();
        TypedCalls.callEach(
                rig.client,
                Rig.ALICE,
                (method, future) -> {
                    rig.pass(50);
                    rig.saveAlice();
                    for (Packet packet : List.copyOf(rig.sent)) {
                        untyped.remove(packet.body().getDescriptorForType().getName());
                        rig.answer(packet, null);
                    }
                    rig.sent.clear();
                });
        assertEquals(new TreeSet<>(NOT_FOR_PLUGINS), untyped);
    }
}
