package lootworks.minestom;

import net.minestom.server.entity.Player;

/** A player's XP in points, by the game's own curve. Minestom keeps only the level and the bar. */
public final class Experience {
    private Experience() {}

    public static long points(Player player) {
        int level = player.getLevel();
        return pointsAt(level) + Math.round(player.getExp() * (double) width(level));
    }

    public static void setPoints(Player player, long points) {
        int level = 0;
        while (pointsAt(level + 1) <= points) {
            level++;
        }
        player.setLevel(level);
        player.setExp((float) Math.max(0, points - pointsAt(level)) / width(level));
    }

    public static void add(Player player, long points) {
        setPoints(player, points(player) + points);
    }

    private static long width(int level) {
        return pointsAt(level + 1) - pointsAt(level);
    }

    private static long pointsAt(long level) {
        if (level <= 16) {
            return level * level + 6 * level;
        }
        if (level <= 31) {
            return (5 * level * level - 81 * level + 720) / 2;
        }
        return (9 * level * level - 325 * level + 4440) / 2;
    }
}
