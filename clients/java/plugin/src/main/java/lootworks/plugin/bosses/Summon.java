package lootworks.plugin.bosses;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import lootworks.v1.BossPower;

/** A power that brings reinforcements. */
record Summon(When when, String file, double chance, int amount, Optional<Offset> offset) {
    /** What sets it off. ONCE is the first hit on each body. */
    enum When {
        ONCE,
        ON_HIT,
        ON_COMBAT_ENTER,
        ON_DEATH
    }

    /** Reads any of the three ways that boss files write one. Any other power gives nothing. */
    static Optional<Summon> parse(BossPower power) {
        Fields fields =
                power.getJson().isEmpty()
                        ? new Fields(fieldsOf(power.getText()))
                        : Fields.ofJson(power.getJson());
        String type = fields.text("summonType").replace("_", "");
        return Stream.of(When.values())
                .filter(
                        when ->
                                when.name().replace("_", "").equalsIgnoreCase(type)
                                        && !fields.text("filename").isEmpty())
                .findFirst()
                .map(
                        when ->
                                new Summon(
                                        when,
                                        fields.text("filename"),
                                        fields.number("chance", 1),
                                        (int) fields.number("amount", 1),
                                        Offset.parse(fields.text("location"))));
    }

    /** Reads "summon:onHit:0.5:imp.yml" and "summonable:summonType=ONCE:filename=imp.yml". */
    private static Map<String, String> fieldsOf(String text) {
        String[] parts = text.split(":", -1);
        Map<String, String> fields = new HashMap<>();
        if (parts[0].equalsIgnoreCase("summon") && parts.length >= 3) {
            fields.put("summonType", parts[1]);
            fields.put(parts[1].equalsIgnoreCase("onHit") ? "chance" : "location", parts[2]);
            fields.put("filename", parts[parts.length - 1]);
        } else if (parts[0].equalsIgnoreCase("summonable")) {
            Stream.of(parts)
                    .map(part -> part.split("=", 2))
                    .filter(pair -> pair.length == 2)
                    .forEach(pair -> fields.put(pair[0].strip(), pair[1]));
        }
        return fields;
    }
}
