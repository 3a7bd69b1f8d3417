package lootworks.plugin.workshop;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import lootworks.client.Reply;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.platform.GameItem;
import lootworks.v1.CustomItemEntry;
import lootworks.v1.CustomItemFilter;
import lootworks.v1.CustomItemPage;
import lootworks.v1.Item;
import lootworks.v1.ListCustomItems;
import lootworks.v1.WorkshopTerms;

/** What the workshop worker says of its custom items and its terms. Any thread may read it. */
public final class Catalog {
    private final LootworksPlugin plugin;
    private final Map<CustomItemFilter, CompletableFuture<List<CustomItemEntry>>> lists =
            new ConcurrentHashMap<>();
    private volatile String version;
    private volatile WorkshopTerms terms;
    private volatile Map<String, CustomItemEntry> consumables = Map.of();

    public Catalog(LootworksPlugin plugin) {
        this.plugin = plugin;
    }

    /** Asks for the terms, and reads the consumables again if the worker's config has changed. */
    public CompletableFuture<Reply<WorkshopTerms>> refresh() {
        return plugin.cluster()
                .workshop()
                .describe()
                .thenCompose(
                        reply -> {
                            if (!reply.applied()) {
                                return CompletableFuture.completedFuture(reply);
                            }
                            terms = reply.body();
                            if (!reply.header().getConfigVersion().equals(version)) {
                                version = reply.header().getConfigVersion();
                                lists.clear();
                            }
                            return entries(CustomItemFilter.CUSTOM_ITEM_FILTER_CONSUMABLES)
                                    .handle(
                                            (entries, failure) -> {
                                                if (entries != null) {
                                                    consumables =
                                                            entries.stream()
                                                                    .collect(
                                                                            Collectors.toMap(
                                                                                    entry ->
                                                                                            key(
                                                                                                    entry
                                                                                                            .getItem()),
                                                                                    entry -> entry,
                                                                                    (first,
                                                                                            second) ->
                                                                                            first));
                                                }
                                                return reply;
                                            });
                        });
    }

    Optional<WorkshopTerms> terms() {
        return Optional.ofNullable(terms);
    }

    /**
     * Returns the entry of a ticket, a scroll or scrap. It only guides a menu: the worker decides.
     */
    public Optional<CustomItemEntry> consumable(GameItem item) {
        return Optional.ofNullable(consumables.get(key(plugin.items().describe(item))));
    }

    /**
     * Returns a part of the catalog. It fails if the worker does not answer, and is then asked
     * anew.
     */
    CompletableFuture<List<CustomItemEntry>> entries(CustomItemFilter filter) {
        lists.values().removeIf(CompletableFuture::isCompletedExceptionally);
        return lists.computeIfAbsent(filter, unused -> pages(filter, 0, new ArrayList<>()));
    }

    private CompletableFuture<List<CustomItemEntry>> pages(
            CustomItemFilter filter, int start, List<CustomItemEntry> entries) {
        return plugin.cluster()
                .workshop()
                .listItems(ListCustomItems.newBuilder().setFilter(filter).setStart(start).build())
                .thenCompose(
                        reply -> {
                            CustomItemPage page = reply.body();
                            entries.addAll(page.getEntriesList());
                            return page.getNext() == 0
                                    ? CompletableFuture.completedFuture(entries)
                                    : pages(filter, page.getNext(), entries);
                        });
    }

    private static String key(Item item) {
        return item.getCustomItemId().toLowerCase(Locale.ROOT);
    }
}
