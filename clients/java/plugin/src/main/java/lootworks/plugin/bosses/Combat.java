package lootworks.plugin.bosses;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lootworks.plugin.Text;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.Place;
import lootworks.v1.BossDamager;
import lootworks.v1.EncounterChange;
import lootworks.v1.EncounterUpdate;
import lootworks.v1.EndBossCombat;

/**
 * Whom a boss attacks, and when its fight begins and ends. This lasts through all of its phases.
 */
final class Combat {
    /** The fight is over once no server has reported damage for this long, and nobody is near. */
    static final long QUIET_MS = 30_000;

    private static final double RANGE_BLOCKS = 35;
    private static final long LOCATE_PERIOD_MS = 2_000;
    private static final Pattern CHANCE = Pattern.compile("\\$chance=([0-9]*\\.?[0-9]+)\\$");

    private final BossFights fights;
    private final Encounter encounter;
    private final HostOrders orders;
    private final Map<UUID, Double> threat = new HashMap<>();
    private boolean fighting;
    private long activeAtMs;
    private long locateAtMs = Long.MIN_VALUE;
    private Place located;

    Combat(BossFights fights, Encounter encounter, HostOrders orders) {
        this.fights = fights;
        this.encounter = encounter;
        this.orders = orders;
    }

    void threaten(UUID player, double damage) {
        threat.merge(player, damage, Double::sum);
    }

    void heard(EncounterUpdate update) {
        if (!encounter.isAlive() || update.getChange() == EncounterChange.ENCOUNTER_CHANGE_RESET) {
            threat.clear();
            fighting = false;
            return;
        }
        // A player who hops here in mid-fight brings the threat that the cluster knows of.
        for (BossDamager top : update.getStatus().getTopDamagersList()) {
            if (!top.getPlayer().isEmpty()) {
                threat.merge(UUID.fromString(top.getPlayer()), top.getDamage(), Math::max);
            }
        }
        switch (update.getChange()) {
            case ENCOUNTER_CHANGE_DAMAGED -> {
                engage();
                encounter.reinforcements.summon(Summon.When.ONCE);
                encounter.reinforcements.summon(Summon.When.ON_HIT);
            }
            case ENCOUNTER_CHANGE_SWITCHED, ENCOUNTER_CHANGE_SWITCH_WAITING -> engage();
            default -> noticeOldFight(update);
        }
    }

    private void engage() {
        activeAtMs = fights.nowMs();
        if (!fighting) {
            fighting = true;
            runCommands("onCombatEnterCommands");
            encounter.reinforcements.summon(Summon.When.ON_COMBAT_ENTER);
        }
    }

    /** A server that joins a fight under way must be able to end it, if it becomes the host. */
    private void noticeOldFight(EncounterUpdate update) {
        if (!fighting && update.hasBody() && update.getStatus().getDamagerCount() > 0) {
            fighting = true;
            activeAtMs = fights.nowMs();
        }
    }

    void tick() {
        encounter.phase().ifPresent(phase -> phase.body().ifPresent(body -> act(phase, body)));
    }

    private void act(Phase phase, Body body) {
        Place place = body.place();
        double range = Math.max(RANGE_BLOCKS, phase.settings.number("followDistance", 0));
        List<Onlookers.Onlooker> near = fights.onlookers.fightersNear(place, range);
        if (fighting) {
            near.stream()
                    .map(Onlookers.Onlooker::player)
                    .filter(player -> threat.containsKey(player.id()))
                    .max(Comparator.comparingDouble(player -> threat.get(player.id())))
                    .ifPresent(body::attack);
            phase.powers.tick(body, near);
        }
        if (encounter.isHost()) {
            locate(place);
            if (fighting && near.isEmpty() && fights.nowMs() - activeAtMs >= QUIET_MS) {
                end(phase);
            }
        }
    }

    private void locate(Place place) {
        if (fights.nowMs() >= locateAtMs && (located == null || located.distance(place) > 1)) {
            locateAtMs = fights.nowMs() + LOCATE_PERIOD_MS;
            located = place;
            encounter.fight.locate(Places.location(place));
        }
    }

    private void end(Phase phase) {
        activeAtMs = fights.nowMs();
        List<String> commands = commands(phase, "onCombatLeaveCommands");
        fights.plugin.onAnswer(
                fights.cluster()
                        .endCombat(
                                encounter.id,
                                EndBossCombat.newBuilder().setBody(phase.number).build()),
                reply -> {
                    if (reply.applied() || reply.code().equals("NO_FULL_HEAL")) {
                        fighting = false;
                        orders.run(commands);
                    }
                });
    }

    private void runCommands(String key) {
        if (encounter.isHost()) {
            encounter.phase().ifPresent(phase -> orders.run(commands(phase, key)));
        }
    }

    private List<String> commands(Phase phase, String key) {
        BlockPos at = phase.place().block();
        return phase.settings.list(key).stream()
                .filter(this::winsItsChance)
                .map(
                        line ->
                                CHANCE.matcher(line)
                                        .replaceAll("")
                                        .replace("$level", String.valueOf(phase.file.getLevel()))
                                        .replace("$name", Text.plain(phase.name))
                                        .replace("$locationWorldName", at.world())
                                        .replace("$locationX", String.valueOf(at.x()))
                                        .replace("$locationY", String.valueOf(at.y()))
                                        .replace("$locationZ", String.valueOf(at.z()))
                                        .strip()
                                        .replaceFirst("^/", ""))
                .toList();
    }

    private boolean winsItsChance(String line) {
        Matcher chance = CHANCE.matcher(line);
        return !chance.find() || fights.world.roll() < Double.parseDouble(chance.group(1));
    }
}
