/* Boosters, crates and their stock, and the public odds. */
#include "base/clock.h"
#include "operations/crate_stock.h"
#include "operations/events/boosters.h"
#include "operations/mailbox/realms.h"
#include "operations/workers.h"
#include "tools/desk/limiter.h"
#include "tools/desk/routes.h"

enum {
    SUGGESTED_ITEMS_MAX = 256,
    ODDS_FRESH_MS = 2000,
};

static json_t *crate_json(struct lw_arena *arena, const CrateStats *crate, const CrateStock *stock)
{
    json_t *rewards = json_array();
    for (size_t i = 0; i < stock->n_rewards; i++) {
        const RewardStock *each = stock->rewards[i];
        if (lw_text_equal(each->crate, crate->crate) && each->limit > 0)
            json_array_append_new(rewards, json_pack("{ss sI sI}", "reward", each->reward, "limit",
                                                     (json_int_t)each->limit + each->added, "left",
                                                     (json_int_t)each->left));
    }
    return json_pack("{ss ss sb sb so so so}", "id", crate->crate, "name", crate->crate, "paused",
                     crate->paused, "closed", crate->closed, "opens_at",
                     lw_json_time(arena, crate->opens_at_ms), "closes_at",
                     lw_json_time(arena, crate->closes_at_ms), "stock", rewards);
}

static json_t *booster_json(struct lw_arena *arena, const Booster *booster)
{
    return json_pack("{ss ss sf so so so so so}", "id", booster->id, "booster",
                     lw_boost_target_names[booster->target], "multiplier", booster->multiplier,
                     "starts_at", lw_json_time(arena, booster->starts_at_ms), "ends_at",
                     lw_json_time(arena, booster->ends_at_ms), "realm",
                     lw_json_text(booster->realm), "crate", lw_json_text(booster->crate), "name",
                     lw_json_text(booster->name));
}

/* What the forms suggest. A worker that is down suggests nothing. */
static void add_names(struct lw_call *call, json_t *json)
{
    const RealmList *realms = lw_realms_known(call);
    for (size_t i = 0; realms != NULL && i < realms->n_realms; i++)
        if (realms->realms[i][0] != '\0')
            json_array_append_new(json_object_get(json, "realms"), json_string(realms->realms[i]));
    const SkillProgress *skills = lw_peek(call, LW_NOBODY, LW_NEW(call->arena, GetSkillProgress));
    for (size_t i = 0; skills != NULL && i < skills->n_skills; i++)
        json_array_append_new(json_object_get(json, "skills"),
                              json_string(skills->skills[i]->skill));
    ListCustomItems *list = LW_NEW(call->arena, ListCustomItems);
    do {
        const CustomItemPage *page = lw_peek(call, LW_NOBODY, list);
        for (size_t i = 0; page != NULL && i < page->n_entries; i++)
            json_array_append_new(json_object_get(json, "items"),
                                  json_string(page->entries[i]->item->custom_item_id));
        list->start = page != NULL ? page->next : 0;
    } while (list->start != 0 && list->start < SUGGESTED_ITEMS_MAX);
}

bool api_events(struct desk_request *request)
{
    struct lw_call *call = &request->call;
    const CrateList *crates = lw_query(call, LW_NOBODY, LW_NEW(call->arena, ListCrates));
    const CrateStock *stock = crates != NULL ? lw_crate_stock(call, NULL) : NULL;
    if (stock == NULL)
        return false;
    json_t *json =
        json_pack("{s[] s[] s[] s[] s[]}", "boosters", "crates", "realms", "skills", "items");
    for (size_t i = 0; i < crates->n_crates; i++)
        json_array_append_new(json_object_get(json, "crates"),
                              crate_json(call->arena, crates->crates[i], stock));
    /* A network need not run every worker, so the others' boosters are still shown. */
    struct lw_boosters boosters = {0};
    call->timeout_ms = DESK_GLANCE_TIMEOUT_MS;
    if (!lw_boosters_list(call, NULL, &boosters))
        json_object_set_new(json, "problem", lw_json_string(call->failure.message));
    for (size_t i = 0; i < boosters.count; i++)
        json_array_append_new(json_object_get(json, "boosters"),
                              booster_json(call->arena, boosters.items[i]));
    add_names(call, json);
    return desk_reply(request, 200, json);
}

static json_t *odds_json(const CrateOdds *odds)
{
    json_t *rewards = json_array();
    for (size_t i = 0; i < odds->n_rewards; i++) {
        const CrateRewardOdds *each = odds->rewards[i];
        json_array_append_new(rewards, json_pack("{ss ss sf}", "id", each->id, "name",
                                                 each->name[0] != '\0' ? each->name : each->id,
                                                 "chance", each->chance));
    }
    return json_pack("{ss ss so}", "id", odds->crate, "name",
                     odds->name[0] != '\0' ? odds->name : odds->crate, "rewards", rewards);
}

/* A crate that is broken or disabled has no odds, and is left out. */
static json_t *read_odds(struct lw_call *call)
{
    const CrateList *crates = lw_query(call, LW_NOBODY, LW_NEW(call->arena, ListCrates));
    if (crates == NULL)
        return NULL;
    struct lw_request *requests = LW_ALLOC(call->arena, struct lw_request, crates->n_crates);
    for (size_t i = 0; i < crates->n_crates; i++) {
        GetCrateOdds *get = LW_NEW(call->arena, GetCrateOdds);
        get->crate = crates->crates[i]->crate;
        requests[i] = (struct lw_request){.subject = LW_NOBODY, .body = get, .fresh_id = true};
    }
    if (!lw_ask_all(call, requests, crates->n_crates))
        return NULL;
    json_t *list = json_array();
    for (size_t i = 0; i < crates->n_crates; i++)
        if (requests[i].header->refusal == NULL)
            json_array_append_new(list, odds_json(requests[i].result));
    return json_pack("{so}", "crates", list);
}

bool api_odds(struct desk_request *request)
{
    struct desk *desk = request->desk;
    if (!desk->options->public_odds)
        return desk_refuse(request, 404, "NOT_FOUND", "The odds are not public.");
    /* However many people look, the crates worker is asked once in a while. */
    pthread_mutex_lock(&desk->odds_lock);
    bool is_due = lw_clock_left_ms(desk->odds_fresh_until_ms) == 0;
    if (is_due)
        desk->odds_fresh_until_ms = lw_clock_monotonic_ms() + ODDS_FRESH_MS;
    json_t *odds = json_deep_copy(desk->odds);
    pthread_mutex_unlock(&desk->odds_lock);
    if (odds != NULL && !is_due)
        return desk_reply(request, 200, odds);
    json_decref(odds);
    if (!desk_limit(request, DESK_RATE_STRANGERS, request->client))
        return false;
    odds = read_odds(&request->call);
    pthread_mutex_lock(&desk->odds_lock);
    json_decref(desk->odds);
    desk->odds = json_deep_copy(odds);
    pthread_mutex_unlock(&desk->odds_lock);
    return odds != NULL && desk_reply(request, 200, odds);
}
