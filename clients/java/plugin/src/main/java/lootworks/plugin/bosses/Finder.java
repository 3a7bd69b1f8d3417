package lootworks.plugin.bosses;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import lootworks.client.Reply;
import lootworks.v1.BossLocation;
import lootworks.v1.EncounterEntry;
import lootworks.v1.EncounterList;
import lootworks.v1.EncounterState;
import lootworks.v1.ListEncounters;
import lootworks.v1.SpawnBoss;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the encounters that this server should take part in: regional bosses whose chunk is loaded,
 * bosses that are shared with its realm, its own from before a restart, and their reinforcements.
 */
final class Finder {
    private static final Logger LOG = LoggerFactory.getLogger(Finder.class);
    private static final long LIST_PERIOD_MS = 2_000;
    private static final long RETRY_MS = 5_000;
    private static final long REFUSED_RETRY_MS = 300_000;

    /** Most rounds read only the newest page of the list. One in this many reads every page. */
    private static final int ROUNDS_PER_FULL_LIST = 15;

    /** What this server knows of a lair. */
    private static final class Tenant {
        String encounter = "";
        long askAtMs = Long.MIN_VALUE;
    }

    private final BossFights fights;
    private final boolean startsRegionals;
    private final Set<String> shunned = new HashSet<>();
    private final Map<Catalog.Lair, Tenant> tenants = new HashMap<>();
    private long listAtMs = Long.MIN_VALUE;
    private long rounds;
    private boolean owesHint;

    Finder(BossFights fights, boolean startsRegionals) {
        this.fights = fights;
        this.startsRegionals = startsRegionals;
        owesHint = !fights.plugin.config().keys().contains("bosses.regional");
    }

    /** Keeps this server from joining an encounter for some minutes, because it cannot show it. */
    void shun(String encounter) {
        shunned.add(encounter);
        fights.global().later(REFUSED_RETRY_MS / 50, () -> shunned.remove(encounter));
    }

    void tick() {
        if (startsRegionals) {
            fights.catalog.lairs().stream()
                    .filter(lair -> isLoaded(lair.location()))
                    .forEach(this::occupy);
        } else if (owesHint && !fights.catalog.lairs().isEmpty()) {
            owesHint = false;
            LOG.info(
                    "The cluster has regional bosses, such as {}. To start them on this server, set bosses.regional to true in config.yml.",
                    fights.catalog.lairs().get(0).boss());
        }
        if (fights.nowMs() >= listAtMs && !fights.plugin.players().isEmpty()) {
            listAtMs = Long.MAX_VALUE;
            list("", rounds++ % ROUNDS_PER_FULL_LIST == 0);
        }
    }

    private boolean isLoaded(BossLocation location) {
        return Places.of(location)
                .filter(place -> fights.world.isLoaded(place.block()))
                .isPresent();
    }

    /**
     * The cluster refuses a second boss at one lair, and names the first. This server joins that.
     */
    private void occupy(Catalog.Lair lair) {
        Tenant tenant = tenants.computeIfAbsent(lair, unused -> new Tenant());
        if (fights.find(tenant.encounter).isPresent()
                || shunned.contains(tenant.encounter)
                || fights.nowMs() < tenant.askAtMs) {
            return;
        }
        tenant.askAtMs = Long.MAX_VALUE;
        tenant.encounter = EncounterIds.nextRegional();
        SpawnBoss spawn =
                SpawnBoss.newBuilder()
                        .setBoss(lair.boss())
                        .setLocation(lair.location())
                        .setLevel(1)
                        .build();
        fights.plugin.onAnswer(
                fights.spawn(tenant.encounter, spawn),
                reply -> {
                    tenant.askAtMs = fights.nowMs() + RETRY_MS;
                    Optional<EncounterEntry> holder = reply.find(EncounterEntry.class);
                    if (holder.isPresent()) {
                        joinHolder(tenant, holder.get());
                    } else if (reply.outcome() == Reply.Outcome.REFUSED
                            && !reply.code().equals("PLACE_UNKNOWN")) {
                        LOG.warn(
                                "The regional boss {} cannot spawn: {}",
                                lair.boss(),
                                reply.message());
                        tenant.askAtMs = fights.nowMs() + REFUSED_RETRY_MS;
                    }
                });
    }

    private void joinHolder(Tenant tenant, EncounterEntry holder) {
        tenant.encounter = holder.getId();
        if (holder.getStatus().getState() == EncounterState.ENCOUNTER_STATE_OVER) {
            tenant.askAtMs = fights.nowMs() + REFUSED_RETRY_MS;
        } else if (fights.find(holder.getId()).isEmpty()
                && isLoaded(holder.getStatus().getHome())) {
            fights.join(holder.getId());
        }
    }

    private void list(String after, boolean everyPage) {
        fights.plugin.onAnswer(
                fights.cluster()
                        .listEncounters(ListEncounters.newBuilder().setAfter(after).build()),
                reply -> {
                    EncounterList page =
                            reply.find(EncounterList.class)
                                    .orElse(EncounterList.getDefaultInstance());
                    if (everyPage && !page.getNext().isEmpty()) {
                        list(page.getNext(), true);
                    } else {
                        listAtMs = fights.nowMs() + LIST_PERIOD_MS;
                    }
                    page.getEncountersList().stream()
                            .filter(this::isMissing)
                            .forEach(entry -> fights.join(entry.getId()));
                });
    }

    private boolean isMissing(EncounterEntry entry) {
        String id = entry.getId();
        return fights.find(id).isEmpty()
                && !shunned.contains(id)
                && (fights.ids.concernsUs(id) || fights.find(EncounterIds.parent(id)).isPresent())
                && isLoaded(entry.getStatus().getHome());
    }
}
