/*
 * A gift to everyone online goes once to each player who was online, and to nobody else.
 *
 * A gift's events and a player's may be read in any order, so they are compared at the end. Only a
 * player's last few joins and quits are kept, and a gift from before those is not compared.
 */
#include "base/checked.h"
#include "tools/audit/verify/checks.h"

enum {
    CHANGES_KEPT = 16
};

struct presence {
    int64_t since_ms;
    uint64_t sequence;
    const char *realm; /* NULL while offline. */
};

struct presences {
    const struct subject *player;
    struct presence *changes; /* A ring, once it has CHANGES_KEPT. */
    size_t count;             /* Of all that there have been. */
};

struct gift {
    const struct subject *subject; /* NULL until the gift's own event is read. */
    uint64_t sequence;
    const char *realm;
    size_t partitions;
    size_t partitions_done;
    int64_t first_step_ms;
    int64_t last_step_ms;
    struct lw_map players;
};

static void note_presence(struct lw_verifier *verifier, const char *realm)
{
    struct extras *extras = subjects_extras(&verifier->subjects, verifier->subject);
    if (extras->presences == NULL) {
        extras->presences = LW_ALLOC(&verifier->arena, struct presences, 1);
        extras->presences->player = verifier->subject;
        LW_APPEND(&verifier->arena, verifier->presences, verifier->presences_count,
                  extras->presences);
    }
    /* The map keeps one copy of each realm's name. */
    if (realm != NULL)
        realm = lw_map_enter(&verifier->arena, &verifier->realm_names, realm)->key;
    struct presences *all = extras->presences;
    struct presence change = {verifier->event->decided_at_ms, verifier->event->sequence, realm};
    if (all->count < CHANGES_KEPT)
        LW_APPEND(&verifier->arena, all->changes, all->count, change);
    else
        all->changes[all->count++ % CHANGES_KEPT] = change;
}

static void note_step(struct lw_verifier *verifier, struct gift *gift)
{
    const AuditEvent *event = verifier->event;
    if (gift->first_step_ms == 0 || event->decided_at_ms < gift->first_step_ms)
        gift->first_step_ms = event->decided_at_ms;
    gift->last_step_ms = LW_MAX(gift->last_step_ms, event->decided_at_ms);
    for (size_t i = 0; i < event->n_sent; i++) {
        const SentCommand *sent = event->sent[i];
        gift->partitions_done += lw_text_equal(sent->command, "count_online_gift");
        if (!lw_text_starts_with(sent->command, "give_"))
            continue;
        if (lw_map_get(&gift->players, sent->subject) != NULL)
            violate(verifier, "gift", "The gift goes to %s a second time.", sent->subject);
        lw_map_put(&verifier->arena, &gift->players, sent->subject, gift);
    }
}

void check_gifts(struct lw_verifier *verifier)
{
    const AuditEvent *event = verifier->event;
    if (event->refusal != NULL || !lw_text_equal(event->worker, "mailbox"))
        return;
    const char *id = fact_of(event, "gift"), *online = fact_of(event, "online");
    const struct extras *extras = verifier->subject->extras;
    bool was_seen = extras != NULL && extras->presences != NULL && extras->presences->count > 0;
    if (lw_text_equal(online, "yes"))
        note_presence(verifier, event->realm);
    else if (was_seen && (online[0] != '\0' || lw_text_equal(event->command, "release_player")))
        note_presence(verifier, NULL);
    else if (was_seen && (lw_text_equal(event->outcome, "erased") ||
                          lw_text_equal(event->command, "claim_player")))
        extras->presences->count = 0;
    if (id[0] == '\0')
        return;
    struct gift *gift = VERIFIER_ENTRY(verifier, &verifier->gifts, id, struct gift);
    if (!lw_text_equal(event->command, "give_to_online")) {
        note_step(verifier, gift);
        return;
    }
    gift->subject = verifier->subject;
    gift->sequence = event->sequence;
    gift->realm = lw_text_copy(&verifier->arena, fact_of(event, "only_realm"));
    gift->partitions = event->n_sent;
    verifier->result.gifts++;
}

/* Where the player was during all of the gift's steps. NULL if that changed, or is not known. */
static const struct presence *presence_during(const struct presences *all, const struct gift *gift,
                                              bool settled)
{
    for (size_t back = 1; back <= LW_MIN(all->count, (size_t)CHANGES_KEPT); back++) {
        const struct presence *change = &all->changes[(all->count - back) % CHANGES_KEPT];
        if (change->since_ms > gift->last_step_ms)
            continue;
        /* While the cluster runs, the player's latest change may be missing from what was read. */
        bool is_sure = (settled || back > 1) && change->sequence >= all->player->known_from;
        return is_sure && change->since_ms < gift->first_step_ms ? change : NULL;
    }
    return NULL;
}

static void finish_gift(struct lw_verifier *verifier, const struct gift *gift)
{
    for (size_t i = 0; i < verifier->presences_count; i++) {
        const struct presences *all = verifier->presences[i];
        const struct presence *presence = presence_during(all, gift, verifier->options.settled);
        if (presence == NULL)
            continue;
        lw_arena_reset(&verifier->scratch);
        const char *player = subjects_name(&verifier->scratch, all->player);
        bool is_due =
            presence->realm != NULL &&
            (gift->realm[0] == '\0' || lw_text_equal_any_case(gift->realm, presence->realm));
        if (is_due != (lw_map_get(&gift->players, player) != NULL))
            violate_at(verifier, gift->subject, gift->sequence, "gift",
                       is_due ? "The gift left out %s, who was online."
                              : "The gift went to %s, who was offline or in another realm.",
                       player);
    }
}

void finish_gifts(struct lw_verifier *verifier)
{
    for (size_t i = 0; i < verifier->gifts.count && !verifier->options.clocks_jumped; i++) {
        const struct gift *gift = verifier->gifts.entries[i].value;
        if (gift->subject != NULL && gift->partitions_done == gift->partitions)
            finish_gift(verifier, gift);
    }
}
