/* A testbed with boss files, and the moves of one encounter. */
#include "tests/unit/boss/fight.h"

#include <stdlib.h>

#include "base/checked.h"
#include "tests/support/findings.h"

#define PLAYER_PREFIX "00000000-0000-4000-8000-"

void assert_near_at(double actual, double expected, const char *file, int line)
{
    if (fabs(actual - expected) <= 1e-9)
        return;
    print_error("%.17g is not %.17g\n", actual, expected);
    _fail(file, line);
}

void fight_file(struct testbed *bed, const char *name, const char *text)
{
    bool is_path = strchr(name, '/') != NULL || lw_text_equal(name, "boss.yml");
    testbed_file(
        bed, is_path ? name : lw_text_format(&bed->arena, "EliteMobs/custombosses/%s", name), text);
}

struct testbed *fight_open(const char *const *files)
{
    struct testbed *bed = testbed_open();
    for (; *files != NULL; files += 2)
        fight_file(bed, files[0], files[1]);
    testbed_start(bed, &boss_worker);
    return bed;
}

const char *errors_of(struct testbed *bed)
{
    return findings_text(&bed->arena, testbed_start(bed, &boss_worker)->errors);
}

const char *warnings_of(struct testbed *bed)
{
    return findings_text(&bed->arena, testbed_start(bed, &boss_worker)->warnings);
}

SpawnBoss *spawn_command(struct testbed *bed, const char *boss)
{
    SpawnBoss *command = LW_NEW(&bed->arena, SpawnBoss);
    command->boss = LW_BORROW(boss);
    command->location = LW_NEW(&bed->arena, BossLocation);
    command->location->world = "world";
    command->location->x = 1;
    command->location->y = 2;
    command->location->z = 3;
    return command;
}

struct answer send_from(struct testbed *bed, const char *server, const void *body)
{
    return ASK(bed, body, .subject = FIGHT, .server = server);
}

const EncounterUpdate *applied(struct answer answer)
{
    assert_applied(answer);
    return REPLY(answer, EncounterUpdate);
}

const EncounterUpdate *spawn(struct testbed *bed, const char *boss)
{
    return applied(send_from(bed, "a", spawn_command(bed, boss)));
}

const EncounterUpdate *join(struct testbed *bed, const char *server)
{
    return applied(send_from(bed, server, LW_NEW(&bed->arena, JoinEncounter)));
}

const EncounterDetails *details(struct testbed *bed)
{
    return REPLY(send_from(bed, "a", LW_NEW(&bed->arena, GetEncounter)), EncounterDetails);
}

const char *player_id(struct testbed *bed, size_t n)
{
    return lw_text_format(&bed->arena, PLAYER_PREFIX "%012zu", n);
}

HitBoss *hit_command(struct testbed *bed, const char *player, double damage)
{
    BossHit *blow = LW_NEW(&bed->arena, BossHit);
    blow->body = details(bed)->status->body;
    blow->player = LW_BORROW(player);
    if (lw_text_starts_with(player, PLAYER_PREFIX))
        blow->player_name = lw_text_format(&bed->arena, "Player%lu",
                                           strtoul(player + strlen(PLAYER_PREFIX), NULL, 10));
    blow->damage = damage;
    HitBoss *batch = LW_NEW(&bed->arena, HitBoss);
    LW_APPEND(&bed->arena, batch->hits, batch->n_hits, blow);
    return batch;
}

const EncounterUpdate *hit(struct testbed *bed, const char *player, double damage)
{
    return applied(send_from(bed, "a", hit_command(bed, player, damage)));
}

const EncounterUpdate *hit_to_death(struct testbed *bed)
{
    const EncounterUpdate *update = hit(bed, PLAYER, ENORMOUS);
    while (update->change != ENCOUNTER_CHANGE_DIED) {
        if (update->change == ENCOUNTER_CHANGE_SWITCH_WAITING)
            update = applied(report_destination(bed, BOSS_DESTINATION_READY));
        assert_int_equal(update->change, ENCOUNTER_CHANGE_SWITCHED);
        update = hit(bed, PLAYER, ENORMOUS);
    }
    return update;
}

struct answer end_combat(struct testbed *bed)
{
    EndBossCombat *end = LW_NEW(&bed->arena, EndBossCombat);
    end->body = details(bed)->status->body;
    return send_from(bed, "a", end);
}

struct answer report_destination(struct testbed *bed, BossDestination destination)
{
    ReportBossDestination *report = LW_NEW(&bed->arena, ReportBossDestination);
    report->body = details(bed)->status->body;
    report->destination = destination;
    return send_from(bed, "a", report);
}

struct answer report_body(struct testbed *bed)
{
    ReportBossBody *report = LW_NEW(&bed->arena, ReportBossBody);
    report->body = details(bed)->status->body;
    return send_from(bed, "a", report);
}

struct answer kill_boss(struct testbed *bed, bool for_good)
{
    KillBoss *command = LW_NEW(&bed->arena, KillBoss);
    command->for_good = for_good;
    return send_from(bed, "admin", command);
}

void stay(struct testbed *bed, int64_t ms)
{
    for (; ms > 0; ms -= LEASE_MS / 2) {
        join(bed, "a");
        testbed_advance(bed, LW_MIN(ms, LEASE_MS / 2));
    }
}

static const char *add(struct testbed *bed, const char *list, const char *text)
{
    return lw_text_format(&bed->arena, "%s%s%s", list, *list != '\0' ? "; " : "", text);
}

static const char *name_of(struct testbed *bed, const Good *good)
{
    if (good->kind_case == GOOD__KIND_CONSOLE_COMMAND)
        return good->console_command;
    const Item *item = good->item;
    return lw_text_format(&bed->arena, "%u %s", item->amount,
                          item->elite ? item->custom_item_id : item->material);
}

const char *loot_of(struct testbed *bed, const char *player)
{
    const char *list = "";
    for (size_t i = 0; i < bed->last.event_count; i++) {
        const AuditEvent *event = bed->last.events[i];
        for (size_t j = 0; j < event->n_flows; j++)
            if (lw_text_equal(event->flows[j]->player, player))
                list = add(bed, list, name_of(bed, event->flows[j]->good));
    }
    return list;
}

static const char *add_all(struct testbed *bed, const char *list, char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        list = add(bed, list, texts[i]);
    return list;
}

const char *commands_of(struct testbed *bed, const EncounterUpdate *update)
{
    const BossHostOrders *orders = update->orders;
    return orders == NULL ? ""
                          : add_all(bed, "", orders->console_commands, orders->n_console_commands);
}

const char *blocks_of(struct testbed *bed, const EncounterUpdate *update)
{
    const char *list = "";
    for (size_t i = 0; update->orders != NULL && i < update->orders->n_blocks; i++)
        list = add_all(bed, list, update->orders->blocks[i]->states,
                       update->orders->blocks[i]->n_states);
    return list;
}

const char *announcements_of(struct testbed *bed, const EncounterUpdate *update)
{
    return add_all(bed, "", update->announcements, update->n_announcements);
}
