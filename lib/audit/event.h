/* Questions about one audit event. */
#pragma once

#include "base/checked.h"
#include "base/map.h"
#include "base/text.h"
#include "decision/worker.h"
#include "proto/audit.h"

/* The value of the fact of that name, or NULL. */
const char *event_fact(const AuditEvent *event, const char *name);

/* Whether that worker has subjects, such as encounters, that pay players. */
bool event_worker_serves_others(const char *worker);

/* It is about the player, or it gives or sends the player something. */
bool event_concerns(const AuditEvent *event, const char *player);

/* It was asked for in that realm, or it moves a balance or a delivery of that realm. */
bool event_is_in_realm(const AuditEvent *event, const char *realm);

/*
 * For an event in that realm: true unless the movement's balance belongs to another realm. A NULL
 * realm matches every movement.
 */
bool event_movement_is_in_realm(const Movement *movement, const char *realm);

/* It opens that crate, or changes anything that belongs to it, such as keys. */
bool event_involves_crate(const AuditEvent *event, const char *crate);

/* Its command is one that shops and staff send, and that leaves a lasting receipt. */
bool event_is_grant(const AuditEvent *event);

/* An unknown command counts as a query, and so does any admin command but a booster's start. */
enum lw_command_kind event_command_kind(const AuditEvent *event);

/*
 * Whether staff or a shop caused the event, rather than gameplay: a give, a take, an import, a
 * season's reset. The actor field cannot show this, since a game server may put the player there.
 */
bool event_is_adjustment(const AuditEvent *event);

/* It is a request that did nothing but move its subject's balances, such as a take. */
bool event_only_moves_balances(const AuditEvent *event);

/* The fact names an earlier request, or something that the subject opened: "crates:<subject>:7". */
bool event_fact_is_link(const AuditEvent *event, const Fact *fact);

/* If the event records a player's current name: that name, and the UUID in *player. Else NULL. */
const char *event_recorded_name(const AuditEvent *event, const char **player);

/* It has a flow of that kind for the same serial and revision as the item's. */
bool event_moves_revision(const AuditEvent *event, FlowKind kind, const Item *item);

/* The movement changes how much of a currency there is. A move between realms does not. */
bool event_is_source_or_sink(const AuditEvent *event, const Movement *movement);

/* A visitor may get the same text more than once. */
typedef void event_visitor(void *context, const char *text);
void event_visit_crates(const AuditEvent *event, event_visitor *visit, void *context);

/*
 * Visits every id that the event can be looked up by: its subject, request and order, its cases,
 * links, sent commands and deliveries, and the serials of its items.
 */
void event_visit_ids(const AuditEvent *event, event_visitor *visit, void *context);
bool event_has_id(const AuditEvent *event, const struct lw_map *ids);

/* "3 x EMERALD", "DIAMOND_SWORD "Ember" (sharpness 5, serial a1 revision 2)", "30 XP points" */
const char *event_good_text(struct lw_arena *arena, const Good *good);

/* "staked", "handed_over". A kind from a later release is "unknown". */
const char *event_flow_name(FlowKind kind);
const char *event_step_name(DeliveryStepKind kind);

/* In whole units, exactly: "1,250", "2.5". */
const char *event_amount_text(struct lw_arena *arena, const char *ledger, lw_sum amount);

/* "coins", "keys/vote", "fragments@skyblock" */
const char *event_balance_name(struct lw_arena *arena, const Movement *movement);
