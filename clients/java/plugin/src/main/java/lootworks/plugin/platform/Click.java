package lootworks.plugin.platform;

/** The mouse button of a click in a menu, with or without shift. */
public enum Click {
    LEFT,
    RIGHT
}
