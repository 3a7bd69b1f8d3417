# The config that the bots play: the defaults, and the files in tests/play/config. Needs common.sh.
# shellcheck shell=bash disable=SC2154

# play_config DIR: makes it in a new folder.
play_config() {
    mkdir "$1"
    cp -R "$root"/config/. "$root"/tests/play/config/. "$1"
}
