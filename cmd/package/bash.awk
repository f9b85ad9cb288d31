# Writes the completion for bash from what help.awk has read.

function offer(words, indent) {
    if (choices(words) != "")
        emit(indent "offers='" choices(words) "'")
    if (takes_files(words))
        emit(indent "_filedir")
}

function all_flags(page,    i, found) {
    for (i = 1; i <= count[page]; i++)
        if (kind[page, i] == "option")
            found = found " " flags[page, i]
    return found
}

function emit_command(page,    i, pattern) {
    emit("    " name[page] ")\n        case $prev in")
    for (i = 1; i <= count[page]; i++) {
        if (kind[page, i] != "option" || value[page, i] !~ /^[^[]/)
            continue
        pattern = flags[page, i]
        sub(/ /, " | ", pattern)
        emit("        " pattern ")")
        offer(value[page, i], "            ")
        emit("            ;;")
    }
    emit("        *)\n            if [[ $cur == -* ]]; then")
    emit("                offers='" all_flags(page) "'\n            else\n                :")
    offer(operands[page], "                ")
    if (takes_builtins(operands[page]))
        emit("                offers=$(\"${words[0]}\" list 2>/dev/null | cut -d' ' -f1)")
    emit("            fi\n            ;;\n        esac\n        ;;")
}

BEGIN {
    emit("_fxbake() {\n    local cur prev words cword split offers\n    _init_completion -s || return")
    emit("    ((cword == 1)) && words[1]=\n    case ${words[1]} in")
    for (page = 1; page <= pages; page++) {
        emit_command(page)
        commands = commands name[page] " "
    }
    emit("    '') offers='" commands all_flags(0) "' ;;\n    esac")
    emit("    mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -W \"$offers\" -- \"$cur\")")
    emit("}\ncomplete -F _fxbake fxbake")
}
