/* The real implementations of seams.h: the machine's clock, a file, and Kafka. */
#pragma once

#include "client/seams.h"
#include "settings/settings.h"

struct lw_client_clock lw_client_wall_clock(void);

struct lw_client_file;

/* Locks PATH.lock until it is closed. NULL if it cannot, as when another server has it. */
struct lw_client_file *lw_client_file_open(const char *path, struct lw_error *error);
struct lw_client_storage lw_client_file_storage(struct lw_client_file *file);
void lw_client_file_close(struct lw_client_file *file); /* Takes NULL. */

struct lw_client_kafka;

/*
 * Borrows the settings. It serves one client, and connects when that client is opened. Never NULL.
 */
struct lw_client_kafka *lw_client_kafka_open(const struct lw_settings *settings);
struct lw_client_transport lw_client_kafka_transport(struct lw_client_kafka *kafka);
/* Drops what Kafka does not have yet. Takes NULL. */
void lw_client_kafka_close(struct lw_client_kafka *kafka);
