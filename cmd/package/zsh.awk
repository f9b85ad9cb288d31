# Writes the completion for zsh from what help.awk has read.

# The first sentence, fit for the brackets of a single-quoted _arguments spec.
function brief(words) {
    sub(/\.( .*)?$/, "", words)
    gsub(/[][\\]/, "\\\\&", words)
    gsub(/'/, "'\"'\"'", words)
    return words
}

function action(words) {
    if (choices(words) != "")
        return "(" choices(words) ")"
    return takes_files(words) ? "_files" : " "
}

function emit_option(page, i,    names, total, n, argument) {
    if (value[page, i] != "")
        argument = (value[page, i] ~ /^\[/ ? "::" : ":") "value:" action(value[page, i])
    total = split(flags[page, i], names, " ")
    for (n = 1; n <= total; n++)
        emit("        '*" names[n] (argument == "" ? "" : names[n] ~ /^--/ ? "=" : "+") \
             "[" brief(text[page, i]) "]" argument "' \\")
}

function emit_arguments(page,    i) {
    emit("    _arguments \\")
    for (i = 1; i <= count[page]; i++)
        if (kind[page, i] == "option")
            emit_option(page, i)
}

function emit_command(page,    operand) {
    operand = action(operands[page])
    if (takes_builtins(operands[page]))
        operand = "{_alternative builtins:name:_fxbake_builtins" \
                  (takes_files(operands[page]) ? " files:file:_files}" : "}")
    emit(name[page] ")")
    emit_arguments(page)
    emit("        '*: :" operand "'\n    ;;")
}

BEGIN {
    emit("#compdef fxbake\nlocal program=$words[1]\n_fxbake_builtins() {")
    emit("    compadd \"$@\" -- ${${(f)\"$(_call_program builtins $program list)\"}%% *}\n}")
    emit("local -a subcommands=(")
    for (page = 1; page <= pages; page++)
        emit("    '" name[page] ":" brief(summary[page]) "'")
    emit(")\nif ((CURRENT == 2)); then")
    emit_arguments(0)
    emit("        '1: :{_describe command subcommands}'\n    return\nfi")
    emit("shift words\n((CURRENT--))\ncase $words[1] in")
    for (page = 1; page <= pages; page++)
        emit_command(page)
    emit("esac")
}
