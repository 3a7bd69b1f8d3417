package lootworks.paper;

import java.lang.reflect.InvocationTargetException;
import java.util.Locale;

/** The bridges that are in the jar only if it was built with their plugin's repository. */
enum OptionalBridge {
    HUSK_SYNC("HuskSync", "HuskSyncBridge"),
    PLACEHOLDER_API("PlaceholderAPI", "PlaceholderApiBridge"),
    VAULT("Vault", "VaultBridge");

    final String plugin;
    final boolean isBuilt;
    private final String className;

    OptionalBridge(String plugin, String className) {
        this.plugin = plugin;
        this.className = className;
        // Loading the class would need its plugin.
        isBuilt = LootworksPaper.class.getResource(className + ".class") != null;
    }

    String advice() {
        return "This jar has no bridge to "
                + plugin
                + ". Build it again with -D"
                + plugin.toLowerCase(Locale.ROOT)
                + ".repository=ADDRESS.";
    }

    /** Calls a static method of the bridge. */
    <T> T call(String method, LootworksPaper lootworks, Class<T> result) {
        try {
            return result.cast(
                    Class.forName("lootworks.paper." + className)
                            .getDeclaredMethod(method, LootworksPaper.class)
                            .invoke(null, lootworks));
        } catch (InvocationTargetException e) {
            throw new IllegalStateException(e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(advice(), e);
        }
    }
}
