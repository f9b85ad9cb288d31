# shellcheck shell=bash
# What the project's `run` scripts share. It prints to standard error only and reads no input,
# because both belong to the program that is run next.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

# install_packages NAME...: installs those that are missing, where there is apt.
install_packages() {
    command -v apt-get >/dev/null || return 0
    local present missing as_root=()
    present=$(dpkg-query --show --showformat '${db:Status-Status} ${Package} ${Provides}\n' |
        sed -n 's/^installed //p' | tr -s ', ' '\n')
    mapfile -t missing < <(printf '%s\n' "$@" | grep -vxFf <(echo "$present") || true)
    ((${#missing[@]})) || return 0

    echo "Installing missing packages: ${missing[*]}"
    if ((EUID != 0)); then
        as_root=(sudo)
        if ! command -v sudo >/dev/null; then
            echo "That needs sudo. Or run, as root: apt-get install ${missing[*]}"
            return 1
        fi
    fi
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive
        apt-get -qq -o DPkg::Lock::Timeout=300)
    # One unreachable source fails the update, although Debian's own may have answered.
    "${apt[@]}" update || true
    "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >/dev/null
} >&2 </dev/null

# install_lists FOLDER...: the same, for the packages.txt of each of these folders of the project.
install_lists() {
    local names
    mapfile -t names < <(cd "$root" && grep -h '^[a-z]' "${@/%//packages.txt}")
    install_packages "${names[@]}"
}

# The address of the host's Debian mirror.
debian_mirror() {
    # shellcheck disable=SC2016 # apt expands it
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p
}

# suite_apt deb|deb-src SUITE[/ARCHITECTURE] FOLDER ARGUMENT...: apt-get for any Debian release,
# with its state in that folder. It sees nothing as installed, and is only for downloading.
suite_apt() {
    local state=$3
    local apt=(apt-get -qq -o "Dir::Etc::sourcelist=$state/sources.list" -o Dir::Etc::sourceparts=-
        -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state")
    [[ $2 != */* ]] || apt+=(-o "APT::Architecture=${2#*/}" -o "APT::Architectures=${2#*/}")
    if [[ ! -f $state/updated ]]; then
        mkdir -p "$state"/{lists,archives}/partial
        touch "$state/status"
        echo "$1 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) ${2%/*} main" \
            >"$state/sources.list"
        "${apt[@]}" update && touch "$state/updated"
    fi
    "${apt[@]}" "${@:4}"
}

# unpack_suite SUITE[/ARCHITECTURE] FOLDER PACKAGE...: unpacks the packages and all that they need
# into that folder, unless they are there.
unpack_suite() {
    local folder=$2 state=$2.apt package
    grep -sqxF "$1 ${*:3}" "$folder/unpacked" && return
    rm -rf "$folder" "$state"
    mkdir -p "$folder"
    suite_apt deb "$1" "$state" install --download-only --yes --no-install-recommends "${@:3}"
    for package in "$state"/archives/*.deb; do
        dpkg-deb --extract "$package" "$folder"
    done
    rm -rf "$state"
    echo "$1 ${*:3}" >"$folder/unpacked"
}

# install_node_modules FOLDER: installs what the lock file in a folder of the project names.
install_node_modules() (
    install_packages nodejs npm || return
    cd "$root/$1" || return
    [[ node_modules/.package-lock.json -nt package-lock.json ]] && return
    echo "Installing the npm packages of $1"
    npm ci --ignore-scripts --no-audit --no-fund --loglevel error
) >&2 </dev/null

say_what_to_install() {
    cat <<END

This system has no apt, so nothing was installed. Install what stands for these Debian packages, and
run this again. docs/install.md has other ways, which need no build.

$(sed -n 's/^# \([A-Z][a-z ]*\)$/\1:/p; /^[a-z]/p' "$root/cmd/packages.txt" | xargs |
        sed -E 's/ ([A-Z])/\n\1/g' | fold --spaces --width 100)
END
}

# build FOLDER TARGET [NAME=VALUE...]: builds a target with these CMake options in a folder of the
# project, and shows the log only if that fails.
build() (
    local folder=$root/$1 target=$2 option stale=false
    shift 2
    mkdir -p "$folder"
    # Calls from a parallel build take turns.
    exec 9>"$folder/setup.lock"
    flock 9
    [[ -f $folder/build.ninja || -f $folder/Makefile ]] || stale=true
    for option; do
        grep -qsx "${option/=/:[A-Z]*=}" "$folder/CMakeCache.txt" || stale=true
    done
    if $stale || [[ ! -x $folder/fxbake ]]; then
        echo "Building in $folder"
    fi
    if ! {
        { ! $stale || CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$folder" "${@/#/-D}"; } &&
            cmake --build "$folder" --target "$target" --parallel "$(nproc)"
    } >"$folder/setup.log" 2>&1; then
        cat "$folder/setup.log"
        command -v apt-get >/dev/null || say_what_to_install
        return 1
    fi
) >&2 </dev/null

# version_in FOLDER: the version that was built there.
version_in() {
    sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$1/CMakeCache.txt"
}

# copy_licences FOLDER PACKAGE...: each installed package's source, version and copyright file, with
# the licences that those refer to.
copy_licences() {
    local package
    for package in "${@:2}"; do
        dpkg-query --show --showformat 'Debian source: ${source:Package} ${source:Version}\n\n' "$package" |
            cat - "/usr/share/doc/$package/copyright" >"$1/$package.txt"
    done
    cp -rL /usr/share/common-licenses "$1"
}
