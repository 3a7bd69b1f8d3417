/* Live events at the crates. A run starts on Thursday 2026-01-01 at 00:00 UTC. */
#include "tests/sim/events.h"

#include <inttypes.h>

#include "proto/crates.h"

enum {
    CROWNS = 3,
    HAPPY_HOUR_FROM_MS = 5 * 1000,
    HAPPY_HOUR_TO_MS = 25 * 1000,
    WEEK_MS = 7 * 24 * 60 * 60 * 1000,
};

static const struct lw_memory_file FILES[] = {
    {"crates/launch.yml",
     "rewardSlots: 10-13\ntimeoutSeconds: 5\npity: {after: 2, rarities: [Rare]}\nrewards:\n"
     "  - {id: crown, rarity: Rare, item: GOLDEN_HELMET, globalWinLimit: 3, announce: true}\n"
     "  - {id: star, rarity: Rare, item: NETHER_STAR, globalCooldownSeconds: 4}\n"
     "  - {id: egg, item: EGG, closesAt: 2026-01-01T00:00:15Z, permission: sim.vip}\n"
     "  - {id: bread, item: BREAD, weight: 2}\n",
     0},
    {"crates/auction.yml",
     "rewardSlots: 10-11\ntimeoutSeconds: 5\nkeysPerOpening: 0\n"
     "openCost: {coins: 30, fragments: 1.5}\nrewards:\n"
     "  - {id: relic, item: TRIDENT, globalWinLimit: 4}\n"
     "  - {id: charm, item: AMETHYST_SHARD, globalWinLimit: 6, winLimit: 3}\n",
     0},
    {"crates/happy.yml",
     "rewardSlots: 10-11\ntimeoutSeconds: 5\nopenCost: {coins: 10}\n"
     "timeZone: America/Sao_Paulo\nweekly: Wed 21:00:05-21:00:25\nrewards:\n"
     "  - {id: apple, item: APPLE, amount: 3}\n  - {id: purse, action: [{coins: 70}]}\n"
     "  - {id: rush, action: [{booster: {target: fragments, multiplier: 2, duration: 3s}}]}\n"
     "  - {id: luck, action: [{booster: {target: rare, multiplier: 3, duration: 2s, for: "
     "realm}}]}\n",
     0},
    {"daily/login.yml",
     "timeZone: America/Sao_Paulo\ndayStartsAt: '21:00:15'\nrewards:\n"
     "  - {action: [{keys: launch}]}\n  - {day: 2, action: [{coins: 50}, {item: CAKE}]}\n",
     0},
};
static const struct lw_folder CONFIG = {.files = FILES, .file_count = LW_COUNT(FILES)};

void lab_events_open(struct lab_events *events, struct lab *lab)
{
    *events = (struct lab_events){.lab = lab};
    struct lab_worker *crates = lab_worker_named(lab, "crates");
    crates->usual_config = &CONFIG;
    lab_configure(lab, crates, &CONFIG);
}

void lab_events_restock(struct lab_events *events)
{
    struct lab *lab = events->lab;
    struct lab_worker *crates = lab_worker_named(lab, "crates");
    RestockReward *restock = LW_NEW(&lab->arena, RestockReward);
    restock->crate = LW_BORROW("launch");
    restock->reward = LW_BORROW("crown");
    restock->amount = lab_random(lab, 4) == 0 ? -1 : 1;
    Header *header = LW_NEW(&lab->arena, Header);
    header->subject = LW_BORROW("stock:launch");
    header->request_id = lw_text_format(&lab->arena, "restock-%" PRIu64 "-%s", ++events->commands,
                                        restock->amount > 0 ? "add" : "take");
    header->issued_at_ms = lab->now_ms;
    lab_trace(lab, "the admin changes the stock of crowns by %" PRId64, restock->amount);
    for (uint64_t copies = 1 + lab_random(lab, 2); copies > 0; copies--)
        lab_kafka_send(
            lab, crates, header->subject,
            lw_command_pack(&lab->arena, crates->engine.worker->contract, header, NULL, restock));
}

static int64_t count_facts(const AuditEvent *event, const char *name, const char *value)
{
    int64_t count = 0;
    for (size_t i = 0; i < event->n_facts; i++)
        count += lw_text_equal(event->facts[i]->name, name) &&
                 lw_text_equal(event->facts[i]->value, value);
    return count;
}

void lab_events_observe(struct lab_events *events, const AuditEvent *event)
{
    struct lab *lab = events->lab;
    if (lab == NULL || event->refusal != NULL || !lw_text_equal(event->worker, "crates"))
        return;
    if (lw_text_equal(event->command, "restock_reward"))
        events->crowns_restocked += lw_text_ends_with(event->request_id, "add") ? 1 : -1;
    events->crowns_won += count_facts(event, "reward", "crown");

    int64_t in_week_ms = ((event->decided_at_ms - lab->began_ms) % WEEK_MS + WEEK_MS) % WEEK_MS;
    if (lw_text_equal(event->command, "reserve_opening") &&
        count_facts(event, "crate", "happy") > 0 &&
        (in_week_ms < HAPPY_HOUR_FROM_MS || in_week_ms >= HAPPY_HOUR_TO_MS))
        lab_problem(lab, "'happy' was opened %" PRId64 " ms into the run", in_week_ms);

    int64_t purchases =
        count_facts(event, "reward", "relic") + count_facts(event, "reward", "charm");
    const char *fragments = lw_text_format(&lab->arena, "fragments %" PRId64, 1500 * purchases);
    if (purchases > 0 && count_facts(event, "cost", fragments) != 1)
        lab_problem(lab, "%" PRId64 " openings of 'auction' did not cost %s", purchases, fragments);
}

void lab_events_check(const struct lab_events *events)
{
    if (events->lab != NULL && events->crowns_won > CROWNS + events->crowns_restocked)
        lab_problem(events->lab, "%" PRId64 " crowns were won, of %" PRId64, events->crowns_won,
                    CROWNS + events->crowns_restocked);
}
