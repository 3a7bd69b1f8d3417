package lootworks.plugin.skills;

import lootworks.v1.SkillEffect;
import lootworks.v1.SkillSetting;

/** One of a player's usable skills, with the numbers that the cluster gave for its level. */
record Skill(SkillEffect effect) {
    private static final int TICKS_PER_SECOND = 20;

    String name() {
        return effect.getSkill();
    }

    /** Returns a setting of skills.yml, or 0 if the skill has none of that name. */
    double number(String setting) {
        for (SkillSetting candidate : effect.getSettingsList()) {
            if (candidate.getName().equals(setting)) {
                return candidate.getValue();
            }
        }
        return 0;
    }

    int whole(String setting) {
        return (int) number(setting);
    }

    boolean isOn(String setting) {
        return number(setting) != 0;
    }

    /** Returns a percentage as a share of 1. */
    double share(String setting) {
        return number(setting) / 100;
    }

    /** Returns a number of seconds in ticks. */
    int ticks(String setting) {
        return (int) Math.round(number(setting) * TICKS_PER_SECOND);
    }

    /** Takes a percentage off some ticks, down to a least number. It never makes them more. */
    int shorten(int ticks, String percent, String least) {
        return Math.min(
                ticks, Math.max(whole(least), (int) Math.round(ticks * (1 - share(percent)))));
    }

    int lengthen(int ticks, String percent) {
        return (int) Math.min(Integer.MAX_VALUE, Math.round(ticks * (1 + share(percent))));
    }

    boolean appliesTo(String material) {
        return effect.getAppliesToCount() == 0 || effect.getAppliesToList().contains(material);
    }
}
