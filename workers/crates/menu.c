/* One page of the global menu or of a reward menu, slot by slot, and a press of its buttons. */
#include "base/checked.h"
#include "decision/realm.h"
#include "workers/crates/view.h"

struct page {
    struct crate_view view;
    const struct menu_frame *frame;
    CrateMenu *menu;
    CrateMenuSlot *slots[MENU_SLOTS];
};

static CrateMenuSlot *put(struct page *page, uint32_t number, Item *item)
{
    CrateMenuSlot *slot = LW_NEW(page->view.decision->arena, CrateMenuSlot);
    slot->slot = number;
    slot->item = item;
    return page->slots[number] = slot;
}

static void lead_to(CrateMenuSlot *slot, CrateClick click, const char *crate, uint32_t page)
{
    slot->click = click;
    slot->crate = LW_BORROW(crate);
    slot->page = page;
}

/* An arrow that leads nowhere is left out. */
static void put_button(struct page *page, uint32_t number, const struct menu_button *button)
{
    const CrateMenu *menu = page->menu;
    if ((button->type == BUTTON_NEXT && menu->page + 1 == menu->page_count) ||
        (button->type == BUTTON_PREVIOUS && menu->page == 0))
        return;
    CrateMenuSlot *slot =
        put(page, number,
            button->type == BUTTON_CRATE_OPEN ? view_entrance(&page->view, button->item)
                                              : view_item(&page->view, button->item));
    if (button->action != NULL)
        slot->button = LW_BORROW(button->id);
    switch (button->type) {
    case BUTTON_NEXT:
        lead_to(slot, CRATE_CLICK__CRATE_CLICK_MENU, menu->crate, menu->page + 1);
        break;
    case BUTTON_PREVIOUS:
        lead_to(slot, CRATE_CLICK__CRATE_CLICK_MENU, menu->crate, menu->page - 1);
        break;
    case BUTTON_CRATE_OPEN:
        lead_to(slot, CRATE_CLICK__CRATE_CLICK_OPEN, menu->crate, 0);
        break;
    case BUTTON_CRATE_PREVIEW:
        lead_to(slot, CRATE_CLICK__CRATE_CLICK_PREVIEW, menu->crate, 0);
        break;
    case BUTTON_CRATE_GLOBAL_BROWSE:
    case BUTTON_NAV_BACK:
        lead_to(slot, CRATE_CLICK__CRATE_CLICK_MENU, "", 0);
        break;
    case BUTTON_NAV_CLOSE:
        slot->click = CRATE_CLICK__CRATE_CLICK_CLOSE;
        break;
    default:
        break;
    }
}

static void put_icons(struct page *page, const struct global_page *icons)
{
    for (uint32_t number = 0; number < MENU_SLOTS; number++) {
        struct crate_view view = {.decision = page->view.decision,
                                  .crate = icons->icons[number],
                                  .permissions = page->view.permissions};
        if (view.crate != NULL && lw_realm_limit_allows(view.crate->realms, view.decision->realm))
            lead_to(put(page, number, view_entrance(&view, view.crate->icon.item)),
                    CRATE_CLICK__CRATE_CLICK_MENU, view.crate->id, 0);
    }
}

/* A reward has no click: looking at it never grants it. */
static void put_rewards(struct page *page, const struct crate *crate)
{
    uint32_t first = page->menu->page * page->frame->per_page;
    uint32_t count = LW_MIN(page->frame->per_page, (uint32_t)crate->reward_count - first);
    uint32_t in_last_row = count % FLEX_COLUMNS;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = crate->menu.slots[i];
        /* FLEX's columns are two apart, so one step right for each absent reward centres a row. */
        if (crate->menu.layout == LAYOUT_FLEX && i >= count - in_last_row)
            number += FLEX_COLUMNS - in_last_row;
        put(page, number, view_reward(&page->view, first + i))->reward =
            LW_BORROW(crate->rewards[first + i].id);
    }
}

static bool is_border(uint32_t number, uint32_t rows)
{
    uint32_t row = number / MENU_COLUMNS;
    uint32_t column = number % MENU_COLUMNS;
    return row == 0 || row == rows - 1 || column == 0 || column == MENU_COLUMNS - 1;
}

/* The buttons, then the frame on what is left of the border, then FILL on all that is left. */
static void finish(struct page *page)
{
    const struct menu_frame *frame = page->frame;
    for (uint32_t number = 0; number < frame->rows * MENU_COLUMNS; number++) {
        if (frame->buttons[number] != NULL)
            put_button(page, number, frame->buttons[number]);
        if (page->slots[number] == NULL && frame->frame_item != NULL &&
            is_border(number, frame->rows))
            put(page, number, view_item(&page->view, frame->frame_item));
        if (page->slots[number] == NULL && frame->fill != NULL)
            put_button(page, number, frame->fill);
        if (page->slots[number] != NULL)
            LW_APPEND(page->view.decision->arena, page->menu->slots, page->menu->n_slots,
                      page->slots[number]);
    }
}

/* The crate stays NULL for the global menu. */
static lw_verdict find_menu(struct lw_decision *decision, const char *id,
                            const struct crate **crate, const struct menu_frame **frame)
{
    *crate = NULL;
    *frame = &((const struct crates_config *)decision->config)->menu.frame;
    if (id[0] == '\0')
        return REFUSAL_NONE;
    LW_TRY(crates_ready(decision, id, crate));
    *frame = &(*crate)->menu.frame;
    return REFUSAL_NONE;
}

lw_verdict crates_get_menu(struct lw_decision *decision)
{
    const GetCrateMenu *get = LW_COMMAND(decision, GetCrateMenu);
    struct page page = {.view = {.decision = decision, .permissions = get->permissions}};
    LW_TRY(crates_permit(decision, get->sender, "menu"));
    LW_TRY(find_menu(decision, get->crate, &page.view.crate, &page.frame));

    const struct crate *crate = page.view.crate;
    CrateMenu *menu = page.menu = LW_REPLY(decision, CrateMenu);
    menu->crate = LW_BORROW(crate != NULL ? crate->id : "");
    menu->title = view_text(&page.view, page.frame->title);
    menu->rows = page.frame->rows;
    menu->page_count = page.frame->page_count;
    menu->page = LW_MIN(get->page, menu->page_count - 1);
    if (crate != NULL)
        put_rewards(&page, crate);
    else
        put_icons(&page, &((const struct crates_config *)decision->config)->menu.pages[menu->page]);
    finish(&page);
    return REFUSAL_NONE;
}

static const CratePayout *find_action(const struct menu_frame *frame, const char *id)
{
    for (size_t number = 0; number <= MENU_SLOTS; number++) {
        const struct menu_button *button =
            number < MENU_SLOTS ? frame->buttons[number] : frame->fill;
        if (button != NULL && lw_text_equal(button->id, id))
            return button->action;
    }
    return NULL;
}

lw_verdict crates_press_button(struct lw_decision *decision)
{
    const PressCrateButton *press = LW_COMMAND(decision, PressCrateButton);
    const struct crate *crate;
    const struct menu_frame *frame;
    LW_TRY(find_menu(decision, press->crate, &crate, &frame));
    LW_TRY(crates_check_name(decision, press->player_name));
    const CratePayout *action = find_action(frame, press->button);
    if (action == NULL)
        return REFUSAL_UNKNOWN_BUTTON;
    if (crate != NULL)
        LW_TRY(lw_realm_limit_check(decision, crate->realms, "This crate"));
    LW_TRY(crates_require_realm_for(decision, action));
    if (crate != NULL)
        lw_audit_fact(decision, "crate", "%s", crate->id);
    lw_audit_fact(decision, "button", "%s", press->button);
    return crates_pay(decision, &action, 1, press->player_name, "button", false);
}
