/* Gives keys and opens crates, then counts. */
#include "tests/integration/load.h"

#include "proto/mailbox.h"

enum {
    PLAYERS = 24,
    REQUESTS_EACH_ROUND = 2 * PLAYERS,
};

struct cluster *load_cluster(const char *name)
{
    struct cluster *cluster = cluster_open(name);
    cluster_file(cluster, "crates/" CRATE ".yml",
                 "rewardSlots: 10-16\n"
                 "rarities: {Common: 1}\n"
                 "rewards: [{id: diamond, rarity: Common, item: DIAMOND}]\n");
    cluster_set(cluster, "LOOTWORKS_BATCH_SIZE", "16");
    return cluster;
}

GiveKeys *give_keys(struct cluster *cluster, const char *crate, int64_t amount)
{
    GiveKeys *give = LW_NEW(&cluster->arena, GiveKeys);
    give->crate = LW_BORROW(crate);
    give->amount = amount;
    return give;
}

ReserveOpening *reserve_opening(struct cluster *cluster, const char *crate, bool reveal_now)
{
    ReserveOpening *reserve = LW_NEW(&cluster->arena, ReserveOpening);
    reserve->crate = LW_BORROW(crate);
    reserve->reveal_now = reveal_now;
    return reserve;
}

const CrateStats *crate_stats(struct cluster *cluster, const char *crate, const char *player)
{
    GetCrateStats *get = LW_NEW(&cluster->arena, GetCrateStats);
    get->crate = LW_BORROW(crate);
    return REPLY(CALL(cluster, get, .subject = player, .server = "checker"), CrateStats);
}

static int64_t units_in(const Delivery *delivery, const char *material)
{
    int64_t units = 0;
    for (size_t i = 0; i < delivery->n_goods; i++) {
        const Good *good = delivery->goods[i];
        if (good->kind_case == GOOD__KIND_ITEM && lw_text_equal(good->item->material, material))
            units += good->item->amount;
    }
    return units;
}

int64_t owed(struct cluster *cluster, const char *player, const char *material)
{
    ListMailbox *list = LW_NEW(&cluster->arena, ListMailbox);
    int64_t units = 0;
    do {
        const MailboxPage *page =
            REPLY(CALL(cluster, list, .subject = player, .server = "checker"), MailboxPage);
        for (size_t i = 0; i < page->n_deliveries; i++)
            units += units_in(page->deliveries[i], material);
        list->after = page->next;
    } while (list->after[0] != '\0');
    return units;
}

int serving(struct child *worker)
{
    const char *name = strrchr(worker->arguments[0], '-') + 1;
    return (int)child_metric(
        worker, lw_text_format(worker->arena,
                               "lootworks_partitions{worker=\"%s\",state=\"serving\"}", name));
}

void load_post(struct load *load, size_t rounds)
{
    struct cluster *cluster = load->cluster;
    for (size_t i = 0; i < rounds * PLAYERS; i++) {
        const char *player = cluster_player(cluster, 100 + i % PLAYERS);
        LW_APPEND(&cluster->arena, load->tickets, load->count,
                  POST(cluster, give_keys(cluster, CRATE, 2), .subject = player, .server = "load"));
        LW_APPEND(&cluster->arena, load->tickets, load->count,
                  POST(cluster, reserve_opening(cluster, CRATE, true), .subject = player,
                       .server = "load"));
    }
    load->rounds += rounds;
    assert_int_equal(load->count, load->rounds * REQUESTS_EACH_ROUND);
}

void load_await(struct load *load, size_t count)
{
    for (; count > 0 && load->answered < load->count; count--) {
        struct answer answer = cluster_answer(load->cluster, load->tickets[load->answered++]);
        assert_applied(answer);
        assert_false(answer.header->repeated);
    }
}

void load_await_all(struct load *load)
{
    load_await(load, load->count);
}

void load_check(struct load *load)
{
    struct cluster *cluster = load->cluster;
    load_await_all(load);
    for (size_t i = 0; i < PLAYERS; i++) {
        const char *player = cluster_player(cluster, 100 + i);
        const CrateStats *stats = crate_stats(cluster, CRATE, player);
        assert_int_equal(stats->keys, load->rounds);
        assert_int_equal(stats->openings, load->rounds);
        /* Each deposit was in the mailbox's log before its opening's result could be read. */
        assert_int_equal(owed(cluster, player, "DIAMOND"), load->rounds);
    }

    size_t count;
    ResultEnvelope **results = cluster_results(cluster, "crates", &count);
    size_t ours = 0;
    for (size_t i = 0; i < count; i++)
        ours += strcmp(results[i]->header->subject, cluster_player(cluster, 100)) >= 0 &&
                !lw_text_equal(results[i]->header->command, "get_crate_stats");
    assert_int_equal(ours, load->count);
    assert_true(cluster_verify(cluster) >= (int64_t)load->count);
}
