/* Players click through the menus, and check that each can be drawn exactly as it arrives. */
#include "tools/simulate/crates_browse.h"

#include <math.h>

#include "proto/crates.h"

enum {
    MENU_COLUMNS = 9,
};

static sim_then on_menu;

static void ask_for_menu(struct sim_world *world, struct sim_player *player, const char *crate,
                         uint32_t page)
{
    GetCrateMenu *get = LW_NEW(sim_scratch(world), GetCrateMenu);
    get->crate = LW_BORROW(crate);
    get->page = page;
    SIM_SEND(world, get, .kind = SIM_QUERY, .player = player, .then = on_menu);
}

static void on_preview(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    const CratePreview *preview = LW_BODY(answer->envelope, CratePreview);
    if (preview == NULL)
        return;
    sim_count(world, "previews", 1);
    for (size_t i = 0; i < preview->n_rewards; i++)
        if (preview->rewards[i]->item == NULL || preview->rewards[i]->offset == NULL)
            sim_problem(world, "The preview of %s has a reward with no item or no place.",
                        preview->crate);
}

static void click(struct sim_world *world, struct sim_player *player, const CrateMenu *menu,
                  const CrateMenuSlot *slot)
{
    if (slot->button[0] != '\0') {
        PressCrateButton *press = LW_NEW(sim_scratch(world), PressCrateButton);
        press->crate = menu->crate;
        press->button = slot->button;
        press->player_name = LW_BORROW(player->name);
        SIM_SEND(world, press, .player = player);
    }
    if (slot->click == CRATE_CLICK__CRATE_CLICK_MENU)
        ask_for_menu(world, player, slot->crate, slot->page);
}

static void on_menu(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    const CrateMenu *menu = LW_BODY(answer->envelope, CrateMenu);
    if (menu == NULL)
        return;
    sim_count(world, "menus", 1);
    for (size_t i = 0; i < menu->n_slots; i++) {
        const CrateMenuSlot *slot = menu->slots[i];
        if (slot->item == NULL || slot->slot >= menu->rows * MENU_COLUMNS ||
            (i > 0 && slot->slot <= menu->slots[i - 1]->slot))
            sim_problem(world, "Slot %u of the menu '%s' cannot be drawn.", slot->slot,
                        menu->crate);
        if (slot->reward[0] != '\0' && (slot->click != 0 || slot->button[0] != '\0'))
            sim_problem(world, "The reward '%s' can be clicked in its menu.", slot->reward);
    }
    if (menu->n_slots > 0 && sim_chance(world, 0.7))
        click(world, answer->player, menu, menu->slots[sim_random(world, (uint32_t)menu->n_slots)]);
}

static void on_odds(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    const CrateOdds *odds = LW_BODY(answer->envelope, CrateOdds);
    double sum = 0;
    for (size_t i = 0; odds != NULL && i < odds->n_rewards; i++) {
        const CrateRewardOdds *reward = odds->rewards[i];
        bool sold_out =
            reward->stock != NULL && reward->stock->limit > 0 && reward->stock->left == 0;
        if ((sold_out || reward->bar != 0) && reward->chance != 0)
            sim_problem(world, "The reward '%s' cannot be won, but shows a chance.", reward->id);
        sum += reward->chance;
    }
    /* They are all 0 for a player who has won every reward to its limit. */
    if (sum != 0 && fabs(sum - 1) > 1e-9)
        sim_problem(world, "The odds of a crate add up to %g.", sum);
}

void crates_browse(struct sim_world *world, struct sim_player *player, const char *crate)
{
    struct lw_arena *scratch = sim_scratch(world);
    uint32_t choice = sim_random(world, 5);
    if (choice == 0) {
        GetCratePreview *get = LW_NEW(scratch, GetCratePreview);
        get->crate = LW_BORROW(crate);
        SIM_SEND(world, get, .kind = SIM_QUERY, .player = player, .then = on_preview);
    } else if (choice == 1) {
        GetCrateOdds *get = LW_NEW(scratch, GetCrateOdds);
        get->crate = LW_BORROW(crate);
        SIM_SEND(world, get, .kind = SIM_QUERY, .player = player, .then = on_odds);
    } else if (choice == 2) {
        GetCratePlaceholders *get = LW_NEW(scratch, GetCratePlaceholders);
        get->crate = LW_BORROW(crate);
        SIM_SEND(world, get, .kind = SIM_QUERY, .player = player);
    } else {
        ask_for_menu(world, player, choice == 3 ? "" : crate, 0);
    }
}
