/*
 * A season starts as one entry in its partition's row, so it takes effect atomically however many
 * subjects there are. Each subject is reset when it is next loaded, and a background sweep loads
 * them all.
 */
#include "base/checked.h"
#include "decision/admin.h"

enum {
    SEASONS_MAX = 1000,
    RESETS_MAX = 256,
};

const char *lw_season_index(struct lw_work *work, const char *ledger, const char *realm)
{
    struct lw_arena *arena = work->decision.arena;
    const PartitionState *state = lw_partition_state(work);
    const char *index = realm[0] != '\0' ? lw_text_format(arena, "%s@%s", ledger, realm) : ledger;
    for (size_t number = state->n_seasons; number > 0; number--)
        if (lw_season_resets(state->seasons[number - 1], ledger, "", realm))
            return lw_text_format(arena, "%s#%zu", index, number);
    return index;
}

/*
 * An order is paid for, so it counts whenever it arrives. A payout that reached the log before the
 * season's start shows a clock that has since gone back, and is paid too.
 */
const Season *lw_season_overtaking(struct lw_work *work, const Balance *balance)
{
    const struct lw_input *input = work->input;
    if (input == NULL || !input->internal || input->header->earned_at_ms == 0 ||
        input->header->order_id[0] != '\0')
        return NULL;
    const PartitionState *state = lw_partition_state(work);
    for (size_t i = state->n_seasons; i > 0; i--) {
        const Season *season = state->seasons[i - 1];
        if (season->undone_at_ms == 0 && input->header->earned_at_ms < season->cutoff_ms &&
            season->cutoff_ms <= input->record.appended_at_ms &&
            lw_season_resets(season, balance->ledger, balance->id,
                             balance->realm[0] != '\0' ? balance->realm : work->decision.realm))
            return season;
    }
    return NULL;
}

static bool covers(const Season *season, const Season *other)
{
    for (size_t i = 0; i < other->n_resets; i++)
        if (!lw_season_resets(season, other->resets[i]->ledger, other->resets[i]->id,
                              season->realm))
            return false;
    return true;
}

static bool same_resets(const Season *season, const StartSeason *start)
{
    const Season asked = {
        .realm = season->realm, .resets = start->resets, .n_resets = start->n_resets};
    return covers(season, &asked) && covers(&asked, season);
}

/* A realm's season takes only separate ledgers, and the network's season only shared ones. */
static lw_verdict check_realm(struct lw_decision *decision, const struct lw_ledger *ledger)
{
    const char *realm = lw_realm_resolve(decision->work, ledger, true);
    if (realm == NULL)
        return REFUSAL_NO_REALM;
    if (realm[0] == '\0' && decision->realm[0] != '\0')
        return lw_refuse(decision, REFUSAL_SHARED_LEDGER,
                         "All realms share the ledger '%s', so a season of '%s' cannot reset it.",
                         ledger->name, decision->realm);
    return REFUSAL_NONE;
}

/* Also respells the ids, in the caller's copy of the command. */
static lw_verdict check_season(struct lw_decision *decision, StartSeason *start)
{
    if (!lw_subject_is_well_formed(start->name) || start->n_resets == 0 ||
        start->n_resets > RESETS_MAX)
        return lw_refuse(
            decision, REFUSAL_BAD_FIELD,
            "A season has a name of 1 to 100 letters, digits and \"-_.:\", and 1 to %d resets.",
            RESETS_MAX);
    for (size_t i = 0; i < start->n_resets; i++) {
        LedgerPart *part = start->resets[i];
        const struct lw_ledger *ledger;
        LW_TRY(lw_admin_ledger(decision, part->ledger, &ledger));
        const char *id = part->id;
        if (id[0] != '\0' && ledger->admit == NULL)
            return lw_refuse(decision, REFUSAL_BAD_FIELD, "The ledger '%s' takes no id.",
                             ledger->name);
        /* Only where it enters: every partition must agree, whatever config its owner has. */
        if (id[0] != '\0' && !decision->work->input->internal)
            LW_TRY(ledger->admit(decision, &id, 0));
        if (!decision->work->input->internal)
            LW_TRY(check_realm(decision, ledger));
        part->id = LW_BORROW(id);
    }
    return REFUSAL_NONE;
}

lw_verdict lw_admin_start_season(struct lw_decision *decision)
{
    struct lw_arena *arena = decision->arena;
    StartSeason *start = lw_message_clone(arena, LW_COMMAND(decision, StartSeason));
    decision->body = &start->base;
    decision->work->dry_run |= start->dry_run;
    LW_TRY(check_season(decision, start));
    PartitionState state = *lw_partition_state(decision->work);
    for (size_t i = 0; i < state.n_seasons; i++) {
        if (!lw_text_equal(state.seasons[i]->name, start->name) ||
            !lw_text_equal_any_case(state.seasons[i]->realm, decision->realm))
            continue;
        if (!same_resets(state.seasons[i], start))
            return lw_refuse(decision, REFUSAL_ID_REUSED,
                             "The season '%s' has already started with different resets.",
                             start->name);
        return lw_admin_get_partition(decision);
    }
    if (state.n_seasons == SEASONS_MAX)
        return lw_refuse(decision, REFUSAL_OVERFLOW, "A worker has at most %d seasons.",
                         SEASONS_MAX);
    LW_TRY(lw_admin_begin_change(decision, start->reason, true, start->dry_run));
    lw_audit_fact(decision, "season", "%s", start->name);

    Season *season = LW_NEW(arena, Season);
    season->name = start->name;
    season->resets = start->resets;
    season->n_resets = start->n_resets;
    season->realm = lw_text_caseless(arena, decision->realm);
    season->actor = decision->header->actor;
    LW_APPEND_COPY(arena, state.seasons, state.n_seasons, season);
    if (lw_partition_pass_on(decision)) {
        lw_reply(decision, lw_message_clone(arena, &state));
        return REFUSAL_NONE;
    }
    season->started_at_ms = decision->now_ms;
    season->cutoff_ms = LW_MIN(decision->now_ms, decision->work->batch->wall_ms);
    lw_sweep_start(decision, &state);
    lw_audit_outcome(decision, "season_started");
    for (size_t i = 0; i < start->n_resets; i++)
        lw_audit_fact(decision, "reset", "%s%s%s", start->resets[i]->ledger,
                      start->resets[i]->id[0] != '\0' ? ":" : "", start->resets[i]->id);
    return REFUSAL_NONE;
}
