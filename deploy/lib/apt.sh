# Downloads from the Debian mirror that apt uses. It needs no root, and changes nothing in the
# system's own package lists. Needs common.sh.
# shellcheck shell=bash

# os_release NAME: one field of /etc/os-release.
os_release() {
    sed -En "s/^$1=\"?([^\"]*)\"?$/\1/p" /etc/os-release
}

# Prints the address of Debian's archive in apt's sources, or nothing on another system. Until apt
# has downloaded its lists, the archive is known only by the name of this release.
# shellcheck disable=SC2016
debian_mirror() {
    local targets=(apt-get indextargets --format '$(REPO_URI)')
    {
        "${targets[@]}" 'Origin: Debian' 'Label: Debian'
        [[ $(os_release ID) != debian ]] || "${targets[@]}" --no-release-info 'Component: main' \
            "Release: $(os_release VERSION_CODENAME)"
    } 2>/dev/null | sed -n 1p || true
}

# debian_download FOLDER deb|deb-src SUITE PACKAGE: apt checks it against Debian's signature.
debian_download() {
    local folder=$1 verb=(download)
    local apt=(apt-get -o "APT::Sandbox::User=$(id -un)" -o "Dir::State::lists=$folder/lists"
        -o "Dir::Cache=$folder" -o "Dir::Etc::sourcelist=$folder/sources.list"
        -o Dir::Etc::sourceparts=- -o Dir::State::status=/dev/null)
    [[ $2 == deb ]] || verb=(source --download-only)
    mkdir -p "$folder/lists/partial"
    echo "$2 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) $3 main" \
        >"$folder/sources.list"
    (cd "$folder" && "${apt[@]}" update && "${apt[@]}" "${verb[@]}" "$4")
}
