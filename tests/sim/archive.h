/*
 * A lab's topics in a file: what one release stored, for every later one to open. Each line is
 *
 *     <worker> <topic> <partition> <offset> <time> <key in base64> <value in base64, or "-">
 *
 * A game server's journal is a line with the worker "client", and its bytes as the value.
 */
#pragma once

#include "tests/sim/servers.h"

/* Takes only what is committed. False if the file cannot be written. */
bool lab_archive_save(const struct lab_servers *servers, const char *path);

/* Into a lab whose workers have not yet run. Appends the journals to the list. */
bool lab_archive_load(struct lab *lab, const char *path, struct lw_members *journals);
