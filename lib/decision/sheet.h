/*
 * A config's chances and prices, as tables. `explain` prints them, `explain --html` publishes them
 * and `check --against` compares them, so take each figure from the function that the rule calls.
 *
 *     lw_sheet_table(sheet, (struct lw_sheet_heading){
 *         .section = "Crates", .id = crate->id, .title = crate->name, .rows = "Reward"});
 *     lw_sheet_note(sheet, "A key costs nothing on Sundays.");
 *     for (size_t i = 0; i < crate->reward_count; i++) {
 *         lw_sheet_row(sheet, crate->rewards[i].id, crate->rewards[i].name);
 *         lw_sheet_chance(sheet, "Chance", chances[i]);
 *     }
 *
 * A figure is known across configs by its section, table id, row id and column. Text is copied, and
 * may hold Minecraft's colour codes, which are dropped where it is shown.
 */
#pragma once

#include "base/map.h"
#include "base/text.h"

struct lw_sheet_heading {
    const char *section; /* "Crates" */
    const char *id;      /* Unique in the section: "vote". */
    const char *title;   /* For players: "Vote crate". NULL shows the id. */
    const char *rows;    /* What a row is, to head the first column: "Reward". */
    bool unpublished;    /* Left off the players' page. */
};

enum lw_cell_kind {
    LW_CELL_TEXT,
    LW_CELL_CHANCE,
    LW_CELL_PRICE,
    LW_CELL_NUMBER,
};

struct lw_sheet_cell {
    enum lw_cell_kind kind;
    double number;    /* A chance or a number. */
    int64_t price;    /* Whole, so that it is exact at any size. */
    const char *text; /* The text, or a price's unit. */
};

struct lw_sheet_row {
    const char *label;
    struct lw_map cells; /* By column. */
};

struct lw_sheet_table {
    struct lw_sheet_heading heading;
    const char **notes;
    size_t note_count;
    struct lw_map columns; /* By name, in order of first use: the column's first cell. */
    struct lw_map rows;    /* By id. */
};

/* Start with {.arena = arena}. */
struct lw_sheet {
    struct lw_arena *arena;
    struct lw_map tables;
    struct lw_sheet_table *table; /* The latest, and its latest row. */
    struct lw_sheet_row *row;
};

/* If a table's or a row's id is already in use, " (2)" and so on is appended. */
void lw_sheet_table(struct lw_sheet *sheet, struct lw_sheet_heading heading);

/* A sentence under the latest table's title. Notes are not compared, so put figures in cells. */
void lw_sheet_note(struct lw_sheet *sheet, const char *format, ...) LW_PRINTF(2, 3);

/* A NULL label shows the id. */
void lw_sheet_row(struct lw_sheet *sheet, const char *id, const char *label);

/* Cells of the latest row. A row may leave a column out. A chance is from 0 to 1. */
void lw_sheet_chance(struct lw_sheet *sheet, const char *column, double chance);
void lw_sheet_price(struct lw_sheet *sheet, const char *column, int64_t price, const char *unit);
void lw_sheet_number(struct lw_sheet *sheet, const char *column, double number);
void lw_sheet_text(struct lw_sheet *sheet, const char *column, const char *format, ...)
    LW_PRINTF(3, 4);
