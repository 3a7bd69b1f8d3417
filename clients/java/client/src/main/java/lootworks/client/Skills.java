package lootworks.client;

import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import lootworks.v1.ActivateSkill;
import lootworks.v1.CancelSkillActivation;
import lootworks.v1.ClearSkillCooldowns;
import lootworks.v1.DeselectSkillGroup;
import lootworks.v1.GetSkillLoadout;
import lootworks.v1.GetSkillMenu;
import lootworks.v1.GetSkillProgress;
import lootworks.v1.QuoteSkill;
import lootworks.v1.RollSkillDrops;
import lootworks.v1.SelectSkillGroup;
import lootworks.v1.SetSkillLevel;
import lootworks.v1.SkillEffect;
import lootworks.v1.SkillLoadout;
import lootworks.v1.SkillMenu;
import lootworks.v1.SkillProgress;
import lootworks.v1.SkillStanding;
import lootworks.v1.SkillTriggered;
import lootworks.v1.SkillUsed;
import lootworks.v1.UpgradeSkill;

/**
 * The commands of skills.proto. {@link Cache} has the loadouts. A {@code requestId} is a shop's
 * own, under which a retry pays once; null lets the client choose.
 */
public final class Skills {
    private final Sender sender;

    Skills(Sender sender) {
        this.sender = sender;
    }

    public CompletableFuture<Reply<SkillLoadout>> select(UUID player, SelectSkillGroup command) {
        return sender.send(Command.request(player, command), SkillLoadout.class);
    }

    public CompletableFuture<Reply<SkillLoadout>> deselect(
            UUID player, DeselectSkillGroup command) {
        return sender.send(Command.request(player, command), SkillLoadout.class);
    }

    public CompletableFuture<Reply<SkillStanding>> quote(UUID player, QuoteSkill query) {
        return sender.send(Command.query(player, query), SkillStanding.class);
    }

    /** Stakes the quoted XP points. */
    public CompletableFuture<Reply<SkillStanding>> upgrade(
            UUID player, UpgradeSkill command, Offer offer) {
        return sender.send(Command.request(player, command).staking(offer), SkillStanding.class);
    }

    public CompletableFuture<Reply<SkillUsed>> activate(UUID player, ActivateSkill command) {
        return sender.send(Command.request(player, command), SkillUsed.class);
    }

    public CompletableFuture<Reply<SkillLoadout>> cancelActivation(
            UUID player, CancelSkillActivation command) {
        return sender.send(Command.request(player, command), SkillLoadout.class);
    }

    /**
     * Uses a passive within the tick, on the player's executor. If the cached loadout has it and it
     * is ready, this starts its cooldown, reports it, and returns the effect to apply. One with a
     * cooldown is ready only while this server has the player's hold, which the client takes.
     */
    public Optional<SkillEffect> trigger(UUID player, SkillTriggered event) {
        Cache cache = sender.engine.cache;
        Optional<SkillEffect> effect =
                cache.skill(player, event.getSkill())
                        .filter(found -> sender.engine.skillHolds.fire(player, found));
        if (effect.isPresent()) {
            triggered(player, event);
        }
        return effect;
    }

    /**
     * Reports a passive with no cooldown that the plugin has applied. Returns false if it was
     * dropped.
     */
    public boolean triggered(UUID player, SkillTriggered event) {
        return sender.report(player.toString(), event);
    }

    /** Asks for extra drops, which come as a delivery. Returns false if it was dropped. */
    public boolean rollDrops(UUID player, RollSkillDrops event) {
        return sender.report(player.toString(), event);
    }

    public CompletableFuture<Reply<SkillLoadout>> loadout(UUID player) {
        return sender.send(
                Command.query(player, GetSkillLoadout.getDefaultInstance()), SkillLoadout.class);
    }

    public CompletableFuture<Reply<SkillProgress>> progress(UUID player, GetSkillProgress query) {
        return sender.send(Command.query(player, query), SkillProgress.class);
    }

    public CompletableFuture<Reply<SkillMenu>> menu(UUID player, GetSkillMenu query) {
        return sender.send(Command.query(player, query), SkillMenu.class);
    }

    public CompletableFuture<Reply<SkillStanding>> setLevel(
            UUID player, SetSkillLevel command, String requestId) {
        return sender.send(Command.request(player, command).withId(requestId), SkillStanding.class);
    }

    public CompletableFuture<Reply<SkillLoadout>> clearCooldowns(
            UUID player, ClearSkillCooldowns command) {
        return sender.send(Command.request(player, command), SkillLoadout.class);
    }
}
