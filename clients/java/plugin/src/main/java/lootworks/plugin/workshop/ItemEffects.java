package lootworks.plugin.workshop;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Subsystem;
import lootworks.plugin.items.Tags;
import lootworks.plugin.platform.Affectable;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;

/**
 * Runs the potion effects that an item's file gave it. Where EliteMobs is installed it reads the
 * same tags and runs them itself.
 */
public final class ItemEffects implements Subsystem {
    private static final long PERIOD_TICKS = 20;
    private static final int SHORT_TICKS = 40;

    /** Night vision flickers during its last ten seconds. */
    private static final int NIGHT_VISION_TICKS = 300;

    private static final Pattern ENTRY = Pattern.compile("([a-z_]+),([0-9]{1,3})(?:,([a-z]+).*)?");

    private final LootworksPlugin plugin;
    private final Soulbind soulbind;

    public ItemEffects(LootworksPlugin plugin, Soulbind soulbind) {
        this.plugin = plugin;
        this.soulbind = soulbind;
    }

    @Override
    public void joined(GamePlayer player) {
        player.scheduler()
                .repeat(
                        PERIOD_TICKS,
                        () -> {
                            apply(player, Tags.CONTINUOUS_EFFECTS, player);
                            return plugin.isHere(player);
                        });
    }

    /** The player has struck a mob or another player. */
    public void struck(GamePlayer player, Affectable victim) {
        apply(player, Tags.ON_HIT_EFFECTS, victim);
    }

    private void apply(GamePlayer player, String tag, Affectable victim) {
        if (plugin.platform().eliteMobs().isPresent()) {
            return;
        }
        for (GameItem item : player.equipment()) {
            String entries = Tags.text(item.tags(), tag);
            if (!entries.isEmpty() && soulbind.worksFor(player, item)) {
                Stream.of(entries.toLowerCase(Locale.ROOT).replace(" ", "").split(":"))
                        .map(ENTRY::matcher)
                        .filter(Matcher::matches)
                        .forEach(
                                entry -> {
                                    String effect = entry.group(1);
                                    Affectable receiver =
                                            "target".equals(entry.group(3)) ? victim : player;
                                    receiver.addEffect(
                                            effect,
                                            Integer.parseInt(entry.group(2)),
                                            effect.equals("night_vision")
                                                    ? NIGHT_VISION_TICKS
                                                    : SHORT_TICKS);
                                });
            }
        }
    }
}
