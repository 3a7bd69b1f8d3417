/*
 * Real worker processes on a real Kafka and a real Redis, for the integration suites.
 *
 *     struct cluster *cluster = cluster_open("crates");
 *     cluster_file(cluster, "crates/vote.yml", "...");
 *     struct child *worker = cluster_start(cluster, "crates");
 *     assert_applied(CALL(cluster, give));
 *
 *     struct ticket ticket = POST(cluster, reserve, .server = "b");
 *     child_kill(worker);
 *     child_restart(worker);
 *     assert_refused(cluster_answer(cluster, ticket), "NO_KEY");
 *
 *     cluster_verify(cluster);
 *     cluster_close(cluster);
 *
 * Whatever goes wrong in a helper fails the test. Every wait is for a condition, with a deadline
 * that only a fault reaches. Logs stay in integration/NAME of the build folder until the next run.
 */
#pragma once

#include "tests/integration/harness/cluster.h"
#include "tests/integration/harness/traffic.h"
