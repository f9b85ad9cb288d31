# Reads the help of the program named by $FXBAKE, for the writer that follows this script.
#
# Page 0 is the overview, and pages 1 to `pages` are the commands, each with a name, a summary and
# operands. Its count[page] entries each have a kind ("text", "heading", "row" or "option") and a
# text. Rows and options have a term, which for an option is split into its flags and its value.

function add(page, what, words) {
    kind[page, ++count[page]] = what
    text[page, count[page]] = words
}

function add_row(page, line,    gap, left) {
    gap = index(line "  ", "  ")
    left = substr(line, 1, gap - 1)
    line = substr(line, gap)
    sub(/^ +/, "", line)
    add(page, match(left, /^(-., )?--[^ ]+/) ? "option" : "row", line)
    term[page, count[page]] = left
    flags[page, count[page]] = substr(left, 1, RLENGTH)
    sub(/,/, "", flags[page, count[page]])
    value[page, count[page]] = substr(left, RLENGTH + 2)
}

function read_page(page,    command, line, previous) {
    command = "\"$FXBAKE\" " name[page] " --help"
    for (; (command | getline line) > 0; previous = line) {
        if (sub("^Usage: fxbake " name[page] " ?", "", line)) {
            operands[page] = line
        } else if (line ~ /^  [^ ]/) {
            add_row(page, substr(line, 3))
        } else if (line != "" && previous != "") {
            sub(/^ +/, "", line)
            text[page, count[page]] = text[page, count[page]] " " line
            sub(/^ /, "", text[page, count[page]])
        } else if (line != "") {
            add(page, sub(/:$/, "", line) ? "heading" : "text", line)
        }
    }
    if (close(command) != 0 || !count[page]) {
        print "cannot read the help of fxbake " name[page] > "/dev/stderr"
        exit 1
    }
}

# The words that may be typed as they stand: "auto software" of "auto|software|INDEX".
function choices(words,    parts, total, i, found) {
    if (!match(words, /[^ []+\|[^] ]+/))
        return ""
    total = split(substr(words, RSTART, RLENGTH), parts, "|")
    for (i = 1; i <= total; i++)
        if (parts[i] !~ /[A-Z]/)
            found = found (found == "" ? "" : " ") parts[i]
    return found
}

function takes_files(words) {
    return words ~ /PATH|FILE|DIR|SOURCE|IMAGE|PAGE/
}

function takes_builtins(words) {
    return words ~ /SOURCE|^NAME/
}

function emit(line) {
    print line > out
}

BEGIN {
    read_page(0)
    for (i = 1; i <= count[0]; i++) {
        if (kind[0, i] == "heading") {
            in_commands = text[0, i] == "Commands"
        } else if (in_commands) {
            name[++pages] = term[0, i]
            summary[pages] = text[0, i]
            read_page(pages)
        }
    }
    "\"$FXBAKE\" --version" | getline version
}
