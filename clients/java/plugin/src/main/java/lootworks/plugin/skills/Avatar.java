package lootworks.plugin.skills;

import java.util.Optional;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.world.Creature;

/** A player's body. Call it on the player's scheduler. */
public interface Avatar extends Creature {
    /** An attribute that a skill raises. */
    enum Stat {
        ATTACK_DAMAGE,
        ATTACK_SPEED,
        ARMOR
    }

    void setHealth(double health);

    /**
     * Ends the death screen as its button does, and then sets the health. False if it could not.
     */
    boolean respawn(double health);

    /** Raises an attribute by a share of itself, in place of the last bonus. It is never saved. */
    void setBonus(Stat stat, double share);

    /** Tells whether either hand holds a shield. */
    boolean holdsShield();

    boolean hasRodCast();

    /** Returns the creature under the crosshair, if no block is in between. */
    Optional<Creature> aimedAt(double rangeBlocks);

    /**
     * Breaks a block as if the player had: with the tool's drops and wear, and with the same
     * events. Returns false if a protection plugin or the game refused it.
     */
    boolean breakBlock(BlockPos block);
}
