package lootworks.client;

import lootworks.v1.EncounterState;
import lootworks.v1.EncounterStatus;

/** What a hit does to a boss. A server must know that within the tick, before the cluster does. */
public enum Blow {
    /** It takes health. Let the damage event through. */
    LANDS,
    /**
     * It reaches the next phase's threshold, and takes no health. The new body comes as an update.
     */
    CROSSES,
    /** It is the last. The entity must not die on its own: an update removes it. */
    KILLS,
    /** The boss cannot be hurt now. */
    IGNORED;

    /** Judges a hit on a boss that has this much health, as the boss worker will. */
    public static Blow of(EncounterStatus status, double health, double damage) {
        if (status.getState() != EncounterState.ENCOUNTER_STATE_ALIVE) {
            return IGNORED;
        }
        double left = Math.max(0, health - damage);
        if (status.getPhase() < status.getPhaseCount()
                && left / status.getMaxHealth() <= status.getNextFraction()) {
            return CROSSES;
        }
        return left == 0 ? KILLS : LANDS;
    }

    /** Tells whether to cancel the game's damage event. */
    public boolean cancels() {
        return this != LANDS;
    }
}
