package lootworks.plugin.bosses;

import java.util.UUID;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Place;
import lootworks.plugin.world.Creature;

/** The entity of one phase. Any thread may call it, and it moves to the entity's own thread. */
public interface Body {
    /** What an adapter reports about a body, on the body's scheduler. */
    interface Listener {
        /**
         * A player hurts it, by hand or through a projectile or a pet. Cancel the damage if this
         * returns false. Damage that no player is behind is cancelled, apart from {@link
         * #lingered}.
         *
         * @param damage after armour and every other modifier
         */
        default boolean hit(UUID attacker, double damage) {
            return false;
        }

        /** Poison, wither or flames hurt it. Cancel the damage if this returns false. */
        default boolean lingered(double damage) {
            return false;
        }

        /** It would regain health. Cancel that: {@link #showHealth} follows if it counts. */
        default void healed(double amount) {}

        /** Returns what its attack deals before armour, given what the game would deal. */
        default double damageTo(Creature victim, double gameDamage) {
            return gameDamage;
        }

        /** Its attack has hurt a player. Call it on the victim's scheduler. */
        default void struck(Creature victim) {}
    }

    UUID id();

    /** Returns where it was last seen. */
    Place place();

    /** Returns false once the entity has left the world for any reason. */
    boolean isPresent();

    /** Sets the entity's health, which is above 0. The cluster keeps the true one. */
    void showHealth(double health);

    void attack(GamePlayer target);

    /** Moves it together with what it rides. */
    void teleport(Place place);

    void ride(Body mount);

    /** Shoots a fireball that hurts players and breaks no block. */
    void shootFireball(Place target);

    /** Plays its death, with or without the game's own drops and XP for its type. */
    void die(boolean drops);

    void remove();
}
