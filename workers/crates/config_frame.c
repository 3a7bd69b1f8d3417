/* Reads a menu's size, frame and buttons. */
#include "workers/crates/config_frame.h"

#include "base/checked.h"
#include "game/goods.h"
#include "workers/crates/command.h"

static const char *const type_names[] = {
    [BUTTON_INFORMATION] = "INFORMATION",
    [BUTTON_NEXT] = "NEXT",
    [BUTTON_PREVIOUS] = "PREVIOUS",
    [BUTTON_FILL] = "FILL",
    [BUTTON_CRATE_OPEN] = "CRATE_OPEN",
    [BUTTON_CRATE_PREVIEW] = "CRATE_PREVIEW",
    [BUTTON_CRATE_GLOBAL_BROWSE] = "CRATE_GLOBAL_BROWSE",
    [BUTTON_CRATE_REWARD_SLOT] = "CRATE_REWARD_SLOT",
    [BUTTON_NAV_BACK] = "NAV_BACK",
    [BUTTON_NAV_CLOSE] = "NAV_CLOSE",
};

static const struct {
    const char *material;
    const char *name;
    bool needs_crate;
} types[] = {
    [BUTTON_INFORMATION] = {"BOOK", "", false},
    [BUTTON_NEXT] = {"ARROW", "Next page", false},
    [BUTTON_PREVIOUS] = {"ARROW", "Previous page", false},
    [BUTTON_FILL] = {"GRAY_STAINED_GLASS_PANE", " ", false},
    [BUTTON_CRATE_OPEN] = {"TRIPWIRE_HOOK", "Open", true},
    [BUTTON_CRATE_PREVIEW] = {"ENDER_EYE", "Preview", true},
    [BUTTON_CRATE_GLOBAL_BROWSE] = {"COMPASS", "All crates", true},
    [BUTTON_CRATE_REWARD_SLOT] = {"PAPER", "", true},
    [BUTTON_NAV_BACK] = {"OAK_DOOR", "Back", true},
    [BUTTON_NAV_CLOSE] = {"BARRIER", "Close", false},
};

int frame_read_slot(const struct lw_yaml *node, const char *what)
{
    if (lw_yaml_get(node, "x") == NULL && lw_yaml_get(node, "y") == NULL)
        return NO_SLOT;
    int64_t x = lw_yaml_int(lw_yaml_require(node, "x"), "", 0, INT64_MIN, INT64_MAX);
    int64_t y = lw_yaml_int(lw_yaml_require(node, "y"), "", 0, INT64_MIN, INT64_MAX);
    if (x >= 0 && x < MENU_COLUMNS && y >= 0 && y < MENU_ROWS_MAX)
        return (int)(y * MENU_COLUMNS + x);
    lw_yaml_error(node, "The %s is outside the 9 by 6 grid: x is 0 to 8, and y is 0 to 5.", what);
    return NO_SLOT;
}

const Item *frame_read_face(const struct crate_reader *reader, const struct lw_yaml *node,
                            const char *material, const char *name)
{
    Item *item = crate_read_item(reader, node, "item");
    if (item == NULL)
        item = lw_item_new(reader->arena, material, 1);
    item->name =
        LW_BORROW(crate_read_text(node, "name", item->name[0] != '\0' ? item->name : name));
    struct lw_texts lore = crate_read_lines(node, "lore");
    if (lore.count > 0) {
        item->lore = lore.items;
        item->n_lore = lore.count;
    }
    return item;
}

/* A press costs nothing and can be repeated, so it may not pay. */
static const CratePayout *read_button_action(const struct crate_reader *reader,
                                             const struct lw_yaml *node)
{
    CratePayout *action = LW_NEW(reader->arena, CratePayout);
    crate_read_actions(reader, node, action);
    bool pays = action->coins > 0 || action->fragment_thousandths > 0 || action->n_keys > 0;
    for (size_t i = 0; i < action->n_goods; i++)
        pays |= crate_command_of(action->goods[i]) == NULL &&
                action->goods[i]->kind_case != GOOD__KIND_TRIGGER;
    if (pays)
        lw_yaml_error(
            lw_yaml_at(node, "action"),
            "A button is free to press, so its actions may only be commands and triggers.");
    return action->n_goods > 0 ? action : NULL;
}

static void read_button(const struct crate_reader *reader, const struct lw_yaml *node,
                        bool has_crate, struct frame_draft *draft)
{
    struct menu_button *button = LW_ALLOC(reader->arena, struct menu_button, 1);
    button->type = (enum button_type)lw_yaml_choice(node, "type", BUTTON_INFORMATION, type_names,
                                                    LW_COUNT(type_names));
    button->item =
        frame_read_face(reader, node, types[button->type].material, types[button->type].name);
    button->action = read_button_action(reader, node);
    int slot = frame_read_slot(node, "button");
    button->id = button->type == BUTTON_FILL ? "fill" : lw_text_format(reader->arena, "%d", slot);
    lw_yaml_refuse_unknown(node, "");

    if (types[button->type].needs_crate && !has_crate)
        lw_yaml_error(node, "A %s button belongs in a crate's menu.", type_names[button->type]);
    else if (button->type == BUTTON_FILL && draft->frame->fill != NULL)
        lw_yaml_warn(node, "Only the first FILL button is used.");
    else if (button->type == BUTTON_FILL)
        draft->frame->fill = button;
    else if (slot == NO_SLOT && lw_yaml_error_count(node) == 0)
        lw_yaml_error(node, "The button needs an 'x' and a 'y'.");
    else if (slot != NO_SLOT && draft->frame->buttons[slot] != NULL)
        lw_yaml_warn(node, "Another button is in slot %d, so this one is left out.", slot);
    else if (slot != NO_SLOT && button->type == BUTTON_CRATE_REWARD_SLOT)
        draft->marked[slot] = true;
    else if (slot != NO_SLOT)
        draft->frame->buttons[slot] = button;
}

struct frame_draft frame_read(const struct crate_reader *reader, const struct lw_yaml *root,
                              const char *title, struct menu_frame *frame, bool has_crate)
{
    *frame = (struct menu_frame){
        .title = crate_read_text(root, "title", title),
        .per_page = lw_yaml_u32(root, "itemsPerPage", MENU_SLOTS, 1, MENU_SLOTS),
        .frame_item = crate_read_item(reader, root, "frameItem"),
    };
    struct frame_draft draft = {
        .arena = reader->arena,
        .root = root,
        .frame = frame,
        .asked_rows = lw_yaml_u32(root, "rows", 0, 1, MENU_ROWS_MAX),
        .column = (int)lw_yaml_int(root, "paginationColumn", NO_SLOT, 0, MENU_COLUMNS - 1),
    };
    const struct lw_yaml *const *node = crate_read_maps(reader, root, "buttons", MENU_SLOTS + 1);
    for (; *node != NULL; node++)
        read_button(reader, *node, has_crate, &draft);
    return draft;
}

void frame_set_rows(struct frame_draft *draft, uint32_t fallback)
{
    uint32_t needed = 1;
    for (uint32_t slot = 0; slot < MENU_SLOTS; slot++)
        if (draft->frame->buttons[slot] != NULL)
            needed = slot / MENU_COLUMNS + 1;
    if (draft->asked_rows != 0 && draft->asked_rows < needed)
        lw_yaml_error(lw_yaml_at(draft->root, "rows"), "A button is in row %u of only %u.", needed,
                      draft->asked_rows);
    uint32_t rows = draft->asked_rows != 0 ? draft->asked_rows : LW_MIN(fallback, MENU_ROWS_MAX);
    draft->frame->rows = LW_MAX(rows, needed);
}

bool frame_is_free(const struct frame_draft *draft, int slot)
{
    return slot < (int)draft->frame->rows * MENU_COLUMNS && draft->frame->buttons[slot] == NULL &&
           slot % MENU_COLUMNS != draft->column;
}

static bool has_button(const struct menu_frame *frame, enum button_type type)
{
    for (size_t slot = 0; slot < MENU_SLOTS; slot++)
        if (frame->buttons[slot] != NULL && frame->buttons[slot]->type == type)
            return true;
    return false;
}

/* PREVIOUS goes in the column's first free slot, and NEXT in its last. */
static void add_arrow(struct frame_draft *draft, enum button_type type)
{
    struct menu_frame *frame = draft->frame;
    for (int i = 0; i < (int)frame->rows; i++) {
        int row = type == BUTTON_PREVIOUS ? i : (int)frame->rows - 1 - i;
        int slot = row * MENU_COLUMNS + draft->column;
        if (frame->buttons[slot] != NULL)
            continue;
        Item *item = lw_item_new(draft->arena, types[type].material, 1);
        item->name = LW_BORROW(types[type].name);
        struct menu_button arrow = {type, lw_text_format(draft->arena, "%d", slot), item, NULL};
        frame->buttons[slot] = lw_arena_copy(draft->arena, &arrow, sizeof arrow);
        return;
    }
    lw_yaml_error(lw_yaml_at(draft->root, "paginationColumn"),
                  "The menu has pages, and column %d has no free slot for the %s arrow.",
                  draft->column, type_names[type]);
}

void frame_add_arrows(struct frame_draft *draft, int fallback_column)
{
    const enum button_type arrows[] = {BUTTON_PREVIOUS, BUTTON_NEXT};
    for (size_t i = 0; i < LW_COUNT(arrows); i++) {
        if (has_button(draft->frame, arrows[i]))
            continue;
        if (draft->column == NO_SLOT)
            draft->column = fallback_column;
        add_arrow(draft, arrows[i]);
    }
}
