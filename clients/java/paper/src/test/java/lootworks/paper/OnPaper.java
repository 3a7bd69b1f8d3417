package lootworks.paper;

import java.nio.file.Path;
import lootworks.client.FakeCluster;
import lootworks.v1.Item;
import org.bukkit.inventory.ItemStack;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a server of its own, on which the plugin is not yet loaded. */
public abstract class OnPaper {
    protected PaperRig rig;
    protected FakeCluster cluster;

    @BeforeEach
    void startServer(@TempDir Path level) {
        rig = new PaperRig(level);
        cluster = rig.cluster;
    }

    @AfterEach
    void stopServer() {
        rig.close();
    }

    protected ItemStack build(Item.Builder item) {
        return PaperItem.stackOf(
                rig.plugin.core().items().unit(item.build()).withAmount(item.getAmount()));
    }
}
