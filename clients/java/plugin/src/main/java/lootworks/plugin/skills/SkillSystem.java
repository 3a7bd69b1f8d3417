package lootworks.plugin.skills;

import java.util.Optional;
import java.util.stream.Stream;
import lootworks.client.Reply;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Messages;
import lootworks.plugin.Subsystem;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.SkillDrops;

/**
 * Skills on this server. An adapter adds this subsystem, and reports what players do to its five
 * parts: {@link #fighting}, {@link #mining}, {@link #fishing}, {@link #farming} and {@link
 * #alchemy}. It calls each on the scheduler where the event happens, and not for an event that was
 * cancelled.
 */
public final class SkillSystem implements Subsystem {
    static final int SWEEP_TICKS = 10;

    final LootworksPlugin plugin;
    final SkillWorld world;
    final Messages messages;
    final Loadouts loadouts;
    final Buffs buffs;
    final Owners owners;
    private final SkillCommands commands;
    private final Mining mining;

    public SkillSystem(LootworksPlugin plugin, SkillWorld world) {
        this.plugin = plugin;
        this.world = world;
        messages = plugin.messages("skills");
        loadouts = new Loadouts(plugin, world);
        buffs = new Buffs(plugin, world, loadouts);
        owners = new Owners(plugin);
        mining = new Mining(this);
        commands = new SkillCommands(this);
    }

    public Fighting fighting() {
        return new Fighting(this);
    }

    public Mining mining() {
        return mining;
    }

    public Fishing fishing() {
        return new Fishing(this);
    }

    public Farming farming() {
        return new Farming(this);
    }

    public Alchemy alchemy() {
        return new Alchemy(this);
    }

    @Override
    public void joined(GamePlayer player) {
        // An inventory-sync plugin may have saved a bonus before a crash, and would make it last
        // for ever.
        Stream.of(Avatar.Stat.values()).forEach(stat -> world.avatar(player).setBonus(stat, 0));
        player.scheduler().repeat(SWEEP_TICKS, () -> refresh(player));
    }

    /** Brings a player's lasting effects in line with the loadouts. Returns false after a quit. */
    boolean refresh(GamePlayer player) {
        if (!plugin.isHere(player)) {
            return false;
        }
        buffs.sweep(player);
        mining.keepHaste(player);
        plugin.cluster().cache().loadout(player.id()).ifPresent(commands::learnNames);
        return true;
    }

    @Override
    public void quitting(GamePlayer player) {
        buffs.endAll(player);
    }

    @Override
    public void died(GamePlayer player) {
        buffs.endAll(player);
    }

    @Override
    public void notice(Reply<?> notice) {
        notice.find(SkillDrops.class)
                .filter(drops -> drops.getExtraCount() > 0)
                .ifPresent(
                        drops ->
                                plugin.subjectOf(notice)
                                        .ifPresent(
                                                player ->
                                                        flash(
                                                                player,
                                                                "extra." + drops.getSkill())));
    }

    /** Says above the hotbar that a passive has acted. */
    void flash(GamePlayer player, String key) {
        if (messages.has(player, key)) {
            messages.lines(player, key).forEach(player::actionBar);
        }
    }

    static Optional<GameItem> held(GamePlayer player) {
        return player.item(player.heldSlot());
    }

    static String heldMaterial(GamePlayer player) {
        return held(player).map(GameItem::material).orElse("AIR");
    }
}
