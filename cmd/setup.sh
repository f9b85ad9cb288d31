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

# install_node_modules FOLDER: installs what the lock file in a folder of the project names.
install_node_modules() (
    install_packages nodejs npm || return
    cd "$root/$1" || return
    [[ node_modules/.package-lock.json -nt package-lock.json ]] && return
    echo "Installing the npm packages of $1"
    npm ci --ignore-scripts --no-audit --no-fund --loglevel error
) >&2 </dev/null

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
        return 1
    fi
) >&2 </dev/null
