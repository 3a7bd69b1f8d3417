# For a stage that needs a cluster: a scratch folder and a local stack, both gone when it ends.
# With LW_TEST_BROKERS set, the stack uses that Kafka. Needs common.sh.
# shellcheck shell=bash disable=SC2154

unset "${!LOOTWORKS_@}"
scratch=$(mktemp -d)
export LOOTWORKS_LOCAL_DIR=$scratch/stack LOOTWORKS_TOPICS_PARTITIONS=2

stack_up() {
    "$root/deploy/local" up --port auto ${LW_TEST_BROKERS:+--brokers "$LW_TEST_BROKERS"} "$@"
}

stack_down() {
    (($? == 0)) || grep -E '"level":"(warning|error)"' "$LOOTWORKS_LOCAL_DIR"/log/*.log >&2 || true
    "$root/deploy/local" down --wipe 2>/dev/null
    rm -rf -- "$scratch"
}
trap stack_down EXIT
