/* Reads crates/_menu.yml, and gives each crate's icon its page and slot in the global menu. */
#include "base/checked.h"
#include "workers/crates/config_frame.h"

enum {
    ROWS_MIN = 3,
};

struct planner {
    struct frame_draft draft;
    const struct crate **crates; /* Those that have an icon to show. */
    size_t crate_count;
    struct global_menu *menu;
};

static bool has_its_slot(const struct planner *planner, const struct crate *crate)
{
    return crate->icon.slot != NO_SLOT && frame_is_free(&planner->draft, crate->icon.slot);
}

/* The icon's own slot, or for one with none the first that is free. NO_SLOT if that is taken. */
static int slot_on(const struct planner *planner, const struct global_page *page,
                   const struct crate *crate)
{
    if (page->count == planner->menu->frame.per_page)
        return NO_SLOT;
    if (has_its_slot(planner, crate))
        return page->icons[crate->icon.slot] == NULL ? crate->icon.slot : NO_SLOT;
    for (int slot = 0; slot < MENU_SLOTS; slot++)
        if (frame_is_free(&planner->draft, slot) && page->icons[slot] == NULL)
            return slot;
    return NO_SLOT;
}

/* On the first page with room. False if not even an empty page has any. */
static bool place(struct planner *planner, const struct crate *crate)
{
    struct global_menu *menu = planner->menu;
    for (uint32_t number = 0;; number++) {
        if (number == menu->frame.page_count)
            LW_APPEND(planner->draft.arena, menu->pages, menu->frame.page_count, {.count = 0});
        struct global_page *page = &menu->pages[number];
        int slot = slot_on(planner, page, crate);
        if (slot != NO_SLOT) {
            page->icons[slot] = crate;
            page->count++;
            return true;
        }
        if (page->count == 0)
            return false;
    }
}

/* Icons that name a slot go first, so that the others cannot take it. */
static bool place_all(struct planner *planner)
{
    planner->menu->pages = LW_ALLOC(planner->draft.arena, struct global_page, 1);
    planner->menu->frame.page_count = 0;
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < planner->crate_count; i++)
            if (has_its_slot(planner, planner->crates[i]) == (pass == 0) &&
                !place(planner, planner->crates[i]))
                return false;
    planner->menu->frame.page_count = LW_MAX(planner->menu->frame.page_count, 1);
    return true;
}

static uint32_t rows_for_icons(const struct planner *planner)
{
    uint32_t rows = (uint32_t)(planner->crate_count + MENU_COLUMNS - 1) / MENU_COLUMNS;
    for (size_t i = 0; i < planner->crate_count; i++)
        if (planner->crates[i]->icon.slot != NO_SLOT)
            rows = LW_MAX(rows, (uint32_t)planner->crates[i]->icon.slot / MENU_COLUMNS + 2);
    return LW_MAX(rows, ROWS_MIN);
}

static void plan(const struct crate_reader *reader, const struct lw_yaml *root,
                 struct planner *planner)
{
    planner->draft = frame_read(reader, root, "Crates", &planner->menu->frame, false);
    frame_set_rows(&planner->draft, rows_for_icons(planner));
    bool fits = place_all(planner);
    if (fits && planner->menu->frame.page_count > 1) {
        frame_add_arrows(&planner->draft, MENU_COLUMNS - 1);
        fits = place_all(planner);
    }
    if (!fits)
        lw_yaml_error(root, "Buttons and arrows leave no slot for an icon.");
}

void crates_read_global_menu(const struct crate_reader *reader, const struct lw_yaml *root,
                             struct lw_report *report, struct global_menu *menu)
{
    struct planner planner = {.menu = menu};
    for (size_t i = 0; i < reader->config->crates.count; i++) {
        const struct crate *crate = reader->config->crates.entries[i].value;
        if (crate->state == CRATE_READY && crate->icon.item != NULL)
            LW_APPEND(reader->arena, planner.crates, planner.crate_count, crate);
    }
    plan(reader, root, &planner);
    if (root != NULL) {
        lw_yaml_refuse_unknown(root, "");
        /* A mistake in the menu's look must not hide the crates. */
        if (lw_yaml_error_count(root) > 0)
            plan(reader, NULL, &planner);
    }
    for (size_t i = 0; i < planner.crate_count; i++) {
        const struct crate *crate = planner.crates[i];
        if (crate->icon.slot != NO_SLOT && !has_its_slot(&planner, crate))
            lw_report_warn(
                report, crate->icon.place,
                "The global menu has no free slot %d, so the icon takes the first that is.",
                crate->icon.slot);
    }
}
