/* A network with two game modes on a testbed, and its commands in one line each. */
#pragma once

#include "base/text.h"
#include "proto/mailbox.h"
#include "proto/skills.h"
#include "tests/support/testbed.h"
#include "workers/crates/crates.h"
#include "workers/enchant/enchant.h"
#include "workers/fragments/fragments.h"
#include "workers/skills/skills.h"

#define NEW(Type) LW_NEW(&bed->arena, Type)
#define TWO_MODES "realms: [survival, skyblock]\n"

extern struct testbed *bed;

/* With this realms.yml, or none for NULL. The crate "vote" pays 5 fragments, once an hour. */
void modes_open(const char *realms_file);
void modes_reload(const char *realms_file);

GiveKeys *keys(int64_t amount);
GiveCoins *coins(int64_t amount);
GiveFragments *fragments(int64_t thousandths);
SetSkillLevel *level(uint32_t value);
ReserveOpening *opening(bool reveal_now);
Balance *balance(const char *ledger, const char *realm, int64_t amount);

/* A grant for the name Steve, and PLAYER's first join under it. */
struct answer by_name(GiveFragments *give, const char *realm);
void join_as_steve(const char *realm);

/* By the worker's answer, and by the audit log. */
int64_t fragments_in(const char *realm);
int64_t held(const char *ledger, const char *id);

/* None of these runs the sweep: the next testbed_advance does. */
struct answer change(const struct lw_worker *worker, RealmChange wanted);
struct answer split(const struct lw_worker *worker, const char *ledger, const char *into);
struct answer merge(const struct lw_worker *worker, const char *ledger);
struct answer season(const struct lw_worker *worker, const char *name, const char *ledger,
                     const char *realm);
