package lootworks.plugin.items;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The tags that hold an item's facts. Those of "elitemobs" are the ones that EliteMobs reads. */
public final class Tags {
    public static final String OWNER = "elitemobs:soulbind";
    public static final String CONTINUOUS_EFFECTS = "elitemobs:continuouspotioneffect";
    public static final String ON_HIT_EFFECTS = "elitemobs:onhitpotioneffect";

    /** "wand" or "staff", for a weapon whose material and file do not say so. */
    public static final String MAGIC_WEAPON = "lootworks:magic_weapon";

    static final String ELITE = "elitemobs:elitemobsitem";
    static final String LEVEL = "elitemobs:elitelevel";
    static final String PRESTIGE = "elitemobs:prestige";
    static final String ENCHANTMENT_COUNT = "elitemobs:enchantmentcount";
    static final String CUSTOM_LORE = "elitemobs:customlore";
    static final String ID = "lootworks:id";
    static final String EXACT_LEVEL = "lootworks:level";
    static final String PRESTIGE_TEXT = "lootworks:prestige";
    static final String SERIAL = "lootworks:serial";
    static final String REVISION = "lootworks:revision";

    /** How many lines at the end of the lore the plugin drew from the other tags. */
    static final String DRAWN_LINES = "lootworks:drawn_lines";

    private static final String OTHER_EFFECT = "lootworks:effect/";
    private static final Set<String> OTHER_NUMBERS =
            Set.of(LEVEL, PRESTIGE, ENCHANTMENT_COUNT, ELITE);
    private static final Pattern KEY = Pattern.compile("[a-z0-9._-]+:[a-z0-9/._-]+");

    private Tags() {}

    /** Returns "" if the tag is missing or is not text. */
    public static String text(Map<String, Object> tags, String key) {
        return tags.get(key) instanceof String text ? text : "";
    }

    static Optional<Number> number(Map<String, Object> tags, String key) {
        return tags.get(key) instanceof Number number ? Optional.of(number) : Optional.empty();
    }

    static boolean isKey(String key) {
        return KEY.matcher(key).matches();
    }

    /** Returns the tag under which EliteMobs marks an item as made from a file. */
    static String ofFile(String fileName) {
        return "elitemobs:" + fileName.toLowerCase(Locale.ROOT);
    }

    /** Returns the tag for the true level of "sharpness", "elitemobs:hunter" or "other:effect". */
    static String ofEnchantment(String name) {
        if (!name.contains(":")) {
            return "minecraft:" + name;
        }
        return name.startsWith("elitemobs:") ? name : OTHER_EFFECT + name.replace(':', '/');
    }

    /** Returns the enchantment whose level a tag with a whole number holds, if it holds one. */
    static Optional<String> enchantmentOf(String key) {
        if (key.startsWith("minecraft:")) {
            return Optional.of(key.substring("minecraft:".length()));
        }
        if (key.startsWith(OTHER_EFFECT)) {
            return Optional.of(key.substring(OTHER_EFFECT.length()).replaceFirst("/", ":"));
        }
        return Optional.of(key)
                .filter(name -> name.startsWith("elitemobs:") && !OTHER_NUMBERS.contains(name));
    }
}
