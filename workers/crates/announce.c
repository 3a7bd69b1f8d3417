/* Tells every server of the rewards that are announced. */
#include <inttypes.h>

#include "game/player.h"
#include "workers/crates/rules.h"

enum {
    ANNOUNCEMENT_MAX_BYTES = 4096,
};

const char *crate_prize_label(const CratePrize *prize)
{
    if (prize->name[0] != '\0')
        return prize->name;
    return prize->item != NULL && prize->item->name[0] != '\0' ? prize->item->name : prize->id;
}

static void announce(struct lw_decision *decision, const CrateOpening *opening,
                     const CrateDraw *draw, uint32_t count)
{
    struct lw_arena *arena = decision->arena;
    const struct crate *crate = crates_find(arena, decision->config, opening->crate);
    const char *name = lw_player_name(arena, opening->player_name);
    const struct lw_token tokens[] = {
        {"{player}", name != NULL ? name : decision->subject},
        {"{reward}", crate_prize_label(draw->prize)},
        {"{rarity}", draw->prize->rarity},
        {"{crate}", crate != NULL ? crate->name : opening->crate},
        {"{count}", lw_text_format(arena, "%" PRIu32, count)},
    };
    CrateAnnouncement *notice = LW_NOTIFY(decision, LW_ALL_SERVERS, CrateAnnouncement);
    notice->player = LW_BORROW(decision->subject);
    notice->player_name = opening->player_name;
    notice->crate = opening->crate;
    notice->prize = draw->prize;
    notice->count = count;
    notice->realm = opening->realm;
    notice->message =
        lw_text_clip(arena, lw_text_fill(arena, draw->announcement, tokens, LW_COUNT(tokens)),
                     ANNOUNCEMENT_MAX_BYTES);
}

void crates_announce(struct lw_decision *decision, const CrateOpening *opening)
{
    for (size_t i = 0; i < opening->n_draws; i++) {
        const CrateDraw *draw = opening->draws[i];
        if (draw->announcement[0] == '\0')
            continue;
        uint32_t earlier = 0, count = 0;
        for (size_t j = 0; j < opening->n_draws; j++) {
            bool same = lw_text_equal(opening->draws[j]->prize->id, draw->prize->id);
            earlier += same && j < i;
            count += same;
        }
        if (earlier == 0)
            announce(decision, opening, draw, count);
    }
}
