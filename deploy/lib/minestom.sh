# The Minestom servers: the JDK that they need, and their build. Needs common.sh.
# shellcheck shell=bash disable=SC2154,SC2034

minestom_jar=$root/clients/java/minestom/target/lootworks-minestom.jar

# conda_install FOLDER PACKAGE
conda_install() {
    command -v micromamba >/dev/null ||
        die "this needs $2. Install it, or install micromamba so that this script can fetch it."
    say "Installing $2 from conda-forge in $1"
    micromamba create --quiet --yes --prefix "$1" --channel conda-forge "$2" >&2
}

# Sets $jdk to the home of a JDK 25 on this machine, and fails if there is none.
jdk_find() {
    local on_path
    on_path=$(dirname "$(dirname "$(realpath -- "$(command -v javac || echo /)")")")
    for jdk in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* "$cache/jdk-25/lib/jvm"; do
        [[ -x $jdk/bin/javac ]] && grep -qs '^JAVA_VERSION="25[."]' "$jdk/release" && return
    done
    return 1
}

# Sets $jdk. Debian 12 has no package for it, and conda-forge's needs no root.
jdk_install() {
    jdk_find && return
    if ! command -v micromamba >/dev/null && apt-cache show openjdk-25-jdk-headless &>/dev/null; then
        "$root/deploy/install-deps" --play
    else
        conda_install "$cache/jdk-25" openjdk=25
    fi
    jdk_find || die "found no JDK 25 after installing it"
}

# minestom_maven ARGUMENT...: on the server's module, and on those that it is built from.
minestom_maven() {
    JAVA_HOME=$jdk MAVEN_OPTS="${MAVEN_OPTS:-} --sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED" \
        mvn --batch-mode --no-transfer-progress --file "$root/clients/java" \
        --activate-profiles minestom --projects minestom --also-make "$@" >&2
}

# Builds the jar, unless it is newer than all of its sources.
minestom_build() {
    local stamp=$minestom_jar.built
    jdk_install
    if [[ ! -f $minestom_jar || ! -f $stamp || -n $(find "$root/clients/java" "$root/proto" \
        -name target -prune -o -mindepth 2 -newer "$stamp" -print -quit) ||
        $root/clients/java/pom.xml -nt $stamp ]]; then
        minestom_maven --quiet -DskipTests package
        touch "$stamp"
    fi
}
