package lootworks.plugin.platform;

import java.util.Map;
import net.kyori.adventure.text.Component;

/**
 * What a chest menu shows. Its icons are pictures, which no player may ever take.
 *
 * @param rows 1 to 6
 * @param icons by slot, from 0 and nine to a row
 */
public record MenuView(Component title, int rows, Map<Integer, GameItem> icons) {}
