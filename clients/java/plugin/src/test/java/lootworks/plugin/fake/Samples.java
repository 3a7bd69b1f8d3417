package lootworks.plugin.fake;

import lootworks.client.FakeCluster;
import lootworks.v1.CustomItemEntry;
import lootworks.v1.CustomItemPage;
import lootworks.v1.CustomItemRole;
import lootworks.v1.DescribeWorkshop;
import lootworks.v1.Good;
import lootworks.v1.Item;
import lootworks.v1.ListCustomItems;
import lootworks.v1.ScrapTier;
import lootworks.v1.WorkshopTerms;

/** Items and answers that several tests need. */
public final class Samples {
    public static final String TICKET = "elite_lucky_ticket.yml";
    public static final String SCRAP = "elite_scrap_small.yml";
    public static final String SCROLL = "unbind_scroll.yml";

    private Samples() {}

    public static FakeItem elite(String material) {
        return FakeItem.of(material)
                .withTag("elitemobs:elitemobsitem", (byte) 1)
                .withTag("elitemobs:elitelevel", 60);
    }

    public static FakeItem custom(String material, String file) {
        return elite(material).withTag("elitemobs:" + file, file);
    }

    public static Item.Builder item(String material, int amount) {
        return Item.newBuilder().setMaterial(material).setAmount(amount);
    }

    public static Good good(Item.Builder item) {
        return Good.newBuilder().setItem(item).build();
    }

    /** Makes the cluster answer as a workshop with one ticket, one size of scrap and one scroll. */
    public static void stockWorkshop(FakeCluster cluster) {
        cluster.always(
                DescribeWorkshop.class,
                query ->
                        WorkshopTerms.newBuilder()
                                .setScrapChance(0.75)
                                .addTiers(ScrapTier.newBuilder().setTier(2).setRepairs(200))
                                .build());
        cluster.always(
                ListCustomItems.class,
                query ->
                        query.getStart() == 0
                                ? CustomItemPage.newBuilder()
                                        .setNext(1)
                                        .addEntries(
                                                entry(
                                                                TICKET,
                                                                CustomItemRole
                                                                        .CUSTOM_ITEM_ROLE_LUCKY_TICKET)
                                                        .setPermission("vip"))
                                        .build()
                                : CustomItemPage.newBuilder()
                                        .addEntries(
                                                entry(
                                                                SCRAP,
                                                                CustomItemRole
                                                                        .CUSTOM_ITEM_ROLE_REPAIR_SCRAP)
                                                        .setTier(2))
                                        .addEntries(
                                                entry(
                                                                SCROLL,
                                                                CustomItemRole
                                                                        .CUSTOM_ITEM_ROLE_UNBIND_SCROLL)
                                                        .setPermission("staff"))
                                        .build());
    }

    private static CustomItemEntry.Builder entry(String file, CustomItemRole role) {
        return CustomItemEntry.newBuilder()
                .setRole(role)
                .setItem(item("PAPER", 1).setCustomItemId(file));
    }
}
