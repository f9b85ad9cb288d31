# shellcheck shell=bash disable=SC2154 # ../run sets the folders
# The tests of the Windows build, under Wine.

# Builds the zip, and puts an `fxbake` that runs its program first on PATH, until the shell ends.
use_wine() {
    local folder="$scratch/Program Files é" display
    export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
    if [[ ! -d $folder ]]; then
        unzip -q "$(cd "$root" && eval "$(example windows)" | tail -n 1)" -d "$folder"
        mkdir "$scratch/bin"
        cat >"$scratch/bin/fxbake" <<END
#!/bin/sh
# A test that hides EGL's drivers means Wine's too.
[ -z "\$__EGL_VENDOR_LIBRARY_FILENAMES" ] || export LIBGL_DRIVERS_PATH=/nonexistent
exec wine "$(echo "$folder"/*/fxbake.exe)" "\$@"
END
        chmod +x "$scratch/bin/fxbake"
    fi
    PATH=$scratch/bin:$PATH
    read -r display < <(exec Xvfb -displayfd 1 -nolisten tcp 2>/dev/null)
    # shellcheck disable=SC2064 # the number is wanted now
    trap "wineserver --kill; kill $!" EXIT
    export DISPLAY=:$display
    # Or each call would start the server and the desktop anew.
    mkdir -p "$WINEPREFIX"
    wineserver --persistent
    quietly wineboot --init
    wine notepad >/dev/null 2>&1 &
}

# --check compares the metadata too, and exactly.
test_wine_presets() {
    use_wine
    local presets=("$root"/presets/*.json) bake
    presets=("${presets[@]##*/}")
    bake=(bake "${presets[@]%.json}" --size 96 --frames 4 -o '{name}.png')
    quietly fxbake "${bake[@]}"
    quietly "$native" "${bake[@]}" --check
}

# What the program's modules and helpers do.
test_wine_formats() {
    use_wine
    quietly fxbake bake "${outputs[@]}"
    check_outputs .
    write_other_inputs .
    echo '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8">
        <circle cx="4" cy="4" r="3" fill="red"/></svg>' >dot.svg
    local source type
    for source in others.json 'image --set image='{dot.svg,bar.mp4}; do
        # shellcheck disable=SC2086
        quietly fxbake bake $source --size 32 --frames 2 -o read.png
        # shellcheck disable=SC2086
        quietly "$native" bake $source --size 32 --frames 2 -o read.png --check
    done
    for type in webm mov ogv gif apng webp exr tga dds ktx; do
        quietly fxbake pack bar --fps 10 -o "packed.$type"
        quietly "$native" bake image --set "image=packed.$type" --size 32 --at 0 -o "from-$type.png"
        expect "$type shows something" "$(identify -format '%[fx:maxima.r>0.3]' "from-$type.png")" 1
    done
}

write_flat() {
    echo "{\"size\": [4, 4], \"frames\": 2, \"background\": \"$2\"}" >"$1"
}

color_of() {
    convert "$1" -depth 8 -format '%[hex:p{0,0}]' info: | cut -c 1-6
}

# await COMMAND...: until it succeeds.
await() {
    local tries
    for ((tries = 0; tries < 300; tries++)); do
        "$@" && return
        sleep 0.1
    done
    fail "gave up waiting for: $*"
}

# fails_with STATUS MESSAGE COMMAND...
fails_with() {
    local status=0
    "${@:3}" >"$scratch/log" 2>&1 || status=$?
    expect "the status of ${*:3}" $status "$1"
    grep -qF "$2" "$scratch/log" || fail "${*:3} said: $(cat "$scratch/log")"
}

test_wine_paths() {
    use_wine
    local long drive=$WINEPREFIX/drive_c/fxbake-test
    long=$(printf 'a-folder-with-a-long-name-%02d/' {1..12})
    mkdir -p '炎 é' "$long"
    write_flat '炎 é/火🔥.json' red
    write_flat '炎 é/b.json' blue
    quietly fxbake bake '炎 é\*.json' -o "${long//\//\\}{name}.png" --stamp "$long/s.stamp"
    expect "a wildcard's first file" "$(color_of "$long/火🔥.png")" FF0000
    expect "its second" "$(color_of "$long/b.png")" 0000FF
    fails_with 0 "2 sources up to date" \
        fxbake bake '炎 é\*.json' -o "${long//\//\\}{name}.png" --stamp "$long/s.stamp"

    rm -rf "$drive"
    quietly fxbake bake "Z:${PWD//\//\\}\\炎 é\\b.json" -o 'C:\fxbake-test\b.png' -o 'c:/fxbake-test/f/'
    expect "the other drive" "$(cd "$drive" && echo *.* f/*)" "b.png b.sheet.json f/b_0000.png f/b_0001.png"

    fails_with 2 "Same.png" fxbake bake '炎 é/b.json' -o same.png -o Same.png
    fails_with 1 "does not allow this name" fxbake bake '炎 é/b.json' -o 'a<b.png'

    # The bytes of a line feed, a carriage return and an end of file.
    write_flat bytes.json '#0a0d1a'
    expect "standard output" "$(fxbake bake - -o - -q <bytes.json | od -An -v -tx1 -w4 | uniq -c | xargs)" \
        "32 0a 0d 1a ff"
}

test_wine_endings() {
    use_wine
    local pid status=0 before
    mkdir out
    write_flat a.json red
    quietly fxbake bake a.json -o out/a.png
    before=$(cksum out/*)

    # cmd.exe shares the file that it appends to with readers alone, as editors do.
    write_flat a.json blue
    exec 8> >(exec wine cmd /c 'echo>held & set /p line=>>out\a.sheet.json')
    await test -f held
    sleep 1
    fails_with 1 "a.sheet.json" fxbake bake a.json --frames 3 -o out/a.png
    grep -q "another program" "$scratch/log" || fail "that is not the cause: $(cat "$scratch/log")"
    echo >&8
    exec 8>&-
    expect "the outputs, after one was held open" "$(cksum out/*) $(ls -A out)" "$before $(ls out)"

    # Wine turns SIGINT into Ctrl-C. Without job control, a job in the background ignores it.
    set -m
    fxbake bake fire --frames 4000 --fps 30 -o out/a.png -o out/a.gif 2>/dev/null &
    pid=$!
    await compgen -G 'out/.fxbake*/*/*' >/dev/null
    kill -INT $pid
    wait $pid || status=$?
    expect "the low byte of Ctrl-C's status" $status $((0xC000013A & 255))
    expect "the outputs, after Ctrl-C" "$(cksum out/*) $(ls -A out)" "$before $(ls out)"

    fxbake preview a.json --watch -o page.html 2>/dev/null &
    pid=$!
    set +m
    await test -f page.html
    cp page.html first.html
    write_flat a.json lime
    await eval '! cmp --quiet page.html first.html'
    kill -INT $pid
    wait $pid || true
}

# PowerShell and MSBuild run on Linux here, and call the Windows program.
test_wine_examples() {
    command -v micromamba >/dev/null || fail "this test needs micromamba, to install from conda-forge"
    local tools=$work/microsoft
    [[ -x $tools/bin/pwsh ]] || quietly micromamba create -y -p "$tools" -c conda-forge powershell dotnet-sdk
    use_wine
    export DOTNET_ROOT=$tools/lib/dotnet DOTNET_CLI_TELEMETRY_OPTOUT=1 POWERSHELL_TELEMETRY_OPTOUT=1 \
        POWERSHELL_UPDATECHECK=Off DOTNET_CLI_HOME=$PWD DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
    mkdir fx
    write_flat fx/a.json red
    example powershell >example.ps1
    expect "the report" "$("$tools/bin/pwsh" -NoProfile example.ps1 2>/dev/null | head -n 1)" fire.png
    expect "PowerShell's sheet" "$(color_of assets/a.png)" FF0000

    write_flat fx/a.json blue
    example msbuild >Directory.Build.targets
    echo '<Project><Import Project="Directory.Build.targets" /><Target Name="Build" /></Project>' >game.proj
    local msbuild=("$DOTNET_ROOT/dotnet" msbuild game.proj -target:Build -nodeReuse:false)
    quietly "${msbuild[@]}"
    expect "MSBuild's sheet" "$(color_of assets/a.png)" 0000FF
    write_flat fx/a.json no-colour
    fails_with 1 "fx/a.json(1,45): error" "${msbuild[@]}"
}

# Each line of omitted.txt names a program or a test that only Linux can pass, and says why.
test_wine_commands() {
    use_wine
    local names
    names=$(sed 's/#.*//' "$here/wine/omitted.txt" | xargs)
    FXBAKE_TEST_PATH=$scratch/bin FXBAKE_TEST_OMIT=" $names " ctest --test-dir "$root/build" \
        --parallel "$(nproc)" --output-on-failure --no-tests=error --tests-regex '^cli_' \
        --exclude-regex "^(${names// /|})\$"
}
