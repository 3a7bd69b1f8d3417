/* Reads a crate's reward menu and its icon. */
#include <stdlib.h>

#include "base/checked.h"
#include "workers/crates/config_frame.h"

struct slot_list {
    uint8_t items[MENU_SLOTS];
    uint32_t count;
    bool has[MENU_SLOTS];
};

enum crate_layout crate_read_layout(const struct lw_yaml *node, const char *path)
{
    static const char *const names[] = {
        [LAYOUT_PAGINATED] = "PAGINATED", [LAYOUT_FLEX] = "FLEX", [LAYOUT_SIMPLE] = "SIMPLE"};
    return (enum crate_layout)lw_yaml_choice(node, path, LAYOUT_PAGINATED, names, LW_COUNT(names));
}

static void add_slot(struct slot_list *slots, long slot)
{
    slots->has[slot] = true;
    slots->items[slots->count++] = (uint8_t)slot;
}

/* "10" or "10-12". */
static bool parse_range(const char *text, long *first, long *last)
{
    char *end;
    *first = *last = strtol(text, &end, 10);
    if (end == text)
        return false;
    end += strspn(end, " ");
    if (*end != '-')
        return *end == '\0';
    text = end + 1;
    *last = strtol(text, &end, 10);
    return end != text && *end == '\0' && *first <= *last;
}

static void read_range(const struct lw_yaml *node, const char *text, struct slot_list *slots)
{
    long first;
    long last;
    if (!parse_range(text, &first, &last)) {
        lw_yaml_error(node, "'%s' is not a slot or a range of slots, such as 10-12.", text);
        return;
    }
    if (first < 0 || last >= MENU_SLOTS) {
        lw_yaml_error(node, "The reward slot %ld is outside 0 to 53.", first < 0 ? first : last);
        return;
    }
    for (long slot = first; slot <= last; slot++) {
        if (slots->has[slot]) {
            lw_yaml_error(node, "The reward slot %ld is listed twice.", slot);
            return;
        }
        add_slot(slots, slot);
    }
}

static struct slot_list read_slots(const struct frame_draft *draft)
{
    struct slot_list slots = {0};
    LW_YAML_EACH (entry, lw_yaml_list(draft->root, "rewardSlots")) {
        size_t count;
        char **parts = lw_text_split(draft->arena, lw_yaml_word(entry, "", ""), ',', &count);
        for (size_t i = 0; i < count; i++) {
            const char *part = lw_text_trim(draft->arena, parts[i]);
            if (part[0] != '\0')
                read_range(entry, part, &slots);
        }
    }
    for (long slot = 0; slot < MENU_SLOTS; slot++)
        if (draft->marked[slot] && !slots.has[slot])
            add_slot(&slots, slot);

    const struct lw_yaml *listed = lw_yaml_get(draft->root, "rewardSlots");
    if (slots.count == 0 && (listed == NULL || lw_yaml_error_count(listed) == 0))
        lw_yaml_error(lw_yaml_at(draft->root, "rewardSlots"),
                      "The crate has no rewardSlots. List some, such as 'rewardSlots: 10-16'.");
    return slots;
}

/* FLEX takes each row that has a reward slot, if all between the row's two ends is free. */
static uint32_t keep_flex_rows(const struct frame_draft *draft, const struct slot_list *slots,
                               uint8_t *kept)
{
    uint32_t count = 0;
    for (int start = 0; start < MENU_SLOTS; start += MENU_COLUMNS) {
        bool listed = false;
        bool free = true;
        for (int column = 0; column < MENU_COLUMNS; column++) {
            listed |= slots->has[start + column];
            free &=
                column == 0 || column == MENU_COLUMNS - 1 || frame_is_free(draft, start + column);
        }
        for (int i = 0; listed && free && i < FLEX_COLUMNS; i++)
            kept[count++] = (uint8_t)(start + 1 + 2 * i);
    }
    return count;
}

/* Returns how many rewards a page holds. */
static uint32_t keep_free_slots(const struct frame_draft *draft, const struct slot_list *slots,
                                struct reward_menu *menu)
{
    uint32_t count = 0;
    if (menu->layout == LAYOUT_FLEX)
        count = keep_flex_rows(draft, slots, menu->slots);
    else
        for (uint32_t i = 0; i < slots->count; i++)
            if (frame_is_free(draft, slots->items[i]))
                menu->slots[count++] = slots->items[i];
    return LW_MIN(count, menu->frame.per_page);
}

static void size_menu(struct frame_draft *draft, const struct slot_list *slots)
{
    uint32_t needed = 0;
    for (uint32_t i = 0; i < slots->count; i++) {
        needed = LW_MAX(needed, slots->items[i] / MENU_COLUMNS + 1U);
        if (draft->frame->buttons[slots->items[i]] != NULL)
            lw_yaml_warn(lw_yaml_at(draft->root, "rewardSlots"),
                         "A button is in slot %d, so no reward is shown there.", slots->items[i]);
    }
    /* One more row leaves room for a frame and for both arrows. */
    frame_set_rows(draft, needed + 1);
    if (draft->frame->rows < needed)
        lw_yaml_error(lw_yaml_at(draft->root, "rows"), "A reward slot is in row %u of only %u.",
                      needed, draft->frame->rows);
}

/* The last column, unless the rewards have no other. */
static int arrow_column(const struct slot_list *slots)
{
    for (uint32_t i = 0; i < slots->count; i++)
        if (slots->items[i] % MENU_COLUMNS != MENU_COLUMNS - 1)
            return MENU_COLUMNS - 1;
    return 0;
}

static void paginate(struct frame_draft *draft, const struct slot_list *slots, uint32_t rewards,
                     struct reward_menu *menu)
{
    uint32_t per_page = keep_free_slots(draft, slots, menu);
    if (rewards > per_page && menu->layout != LAYOUT_SIMPLE) {
        frame_add_arrows(draft, arrow_column(slots));
        per_page = keep_free_slots(draft, slots, menu);
    }
    const struct lw_yaml *place = lw_yaml_at(draft->root, "rewardSlots");
    if (per_page == 0) {
        lw_yaml_error(place, "Buttons and arrows leave no slot for a reward.");
        return;
    }
    menu->frame.per_page = per_page;
    menu->frame.page_count =
        menu->layout == LAYOUT_SIMPLE ? 1 : (rewards + per_page - 1) / per_page;
    if (rewards > per_page && menu->layout == LAYOUT_SIMPLE)
        lw_yaml_warn(place, "A SIMPLE menu has one page, so players see only %u of the %u rewards.",
                     per_page, rewards);
}

static void read_icon(const struct crate_reader *reader, const struct lw_yaml *root,
                      struct crate *crate)
{
    const struct lw_yaml *node = lw_yaml_map(root, "icon");
    crate->icon = (struct crate_icon){
        .item = frame_read_face(reader, node, "CHEST", crate->name),
        .slot = frame_read_slot(node, "icon"),
        .place = lw_yaml_at(root, "icon")->place,
    };
    if (lw_yaml_get(root, "name") == NULL)
        crate->name = crate->icon.item->name;
    if (lw_yaml_bool(node, "hidden", false))
        crate->icon.item = NULL;
    if (node != NULL)
        lw_yaml_refuse_unknown(node, "");
}

static void read_status_lore(const struct lw_yaml *root, struct reward_menu *menu)
{
    static const char *const LINES[STATUS_LORE_COUNT][2] = {
        [LORE_STOCK] = {"stockLore", "&7Left: &f{left} of {stock}"},
        [LORE_SOLD_OUT] = {"soldOutLore", "&cSold out"},
        [LORE_OPENS] = {"opensLore", "&cAvailable in {time}"},
        [LORE_CLOSES] = {"closesLore", "&7Ends in &f{time}"},
        [LORE_ENDED] = {"endedLore", "&cNo longer available"},
        [LORE_LOCKED] = {"lockedLore", "&cNot available to you"},
        [LORE_COST] = {"costLore", "&7Cost: &f{cost}"},
    };
    for (size_t i = 0; i < STATUS_LORE_COUNT; i++)
        menu->status_lore[i] = crate_read_text(root, LINES[i][0], LINES[i][1]);
}

void crate_read_menu(const struct crate_reader *reader, const struct lw_yaml *root,
                     struct crate *crate)
{
    struct reward_menu *menu = &crate->menu;
    read_icon(reader, root, crate);
    struct frame_draft draft = frame_read(reader, root, crate->name, &menu->frame, true);
    menu->layout = crate_read_layout(root, "guiLayout");
    menu->chance_lore = crate_read_text(root, "chanceLore", "&7Chance: &f{chance}%");
    menu->rarity_lore = crate_read_text(root, "rarityLore", "&7Rarity: &f{rarity}");
    read_status_lore(root, menu);

    struct slot_list slots = read_slots(&draft);
    size_menu(&draft, &slots);
    if (slots.count > 0 && draft.frame->rows * MENU_COLUMNS > slots.items[0])
        paginate(&draft, &slots, (uint32_t)crate->reward_count, menu);
}
