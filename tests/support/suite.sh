# shellcheck shell=bash
# What the suites that are written in shell share.
# shellcheck source=cmd/setup.sh
. "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../../cmd/setup.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# expect WHAT GOT WANTED
expect() {
    [[ $2 == "$3" ]] || fail "$1: got \"$2\", wanted \"$3\""
}

quietly() {
    "$@" >"$scratch/log" 2>&1 || fail "$*"$'\n'"$(cat "$scratch/log")"
}

example() {
    "$root/tests/example" "$1"
}

# The three outputs of a four-frame bake of stepped-bar, through independent decoders.
check_outputs() {
    local frames=("$1"/bar/*.png) width height
    expect "frames in the sequence" "${#frames[@]}" 4
    read -r width height < <(identify -format '%w %h\n' "${frames[0]}")
    expect "the sheet's pixels" "$(identify -format '%[fx:w*h/4]' "$1/bar.png")" $((width * height))
    expect "the sheet shows something" "$(identify -format '%[fx:maxima.r>0.3]' "$1/bar.png")" 1
    expect "the video" "$(ffprobe -v error -count_frames -of csv=p=0 \
        -show_entries stream=codec_name,width,nb_read_frames "$1/bar.mp4")" "h264,$width,4"
}

# run_tests NAME...: calls each test_NAME in a folder of its own.
run_tests() {
    local name
    for name; do
        mkdir "$scratch/$name"
        (cd "$scratch/$name" && "test_$name")
        echo "ok $name"
    done
}
