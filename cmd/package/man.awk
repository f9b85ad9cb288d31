# Writes the manual page from what help.awk has read.

function roff(words) {
    gsub(/\\/, "&e", words)
    gsub(/-/, "\\\\-", words)
    gsub(/'/, "\\\\(aq", words)
    while (sub(/`/, "\\\\fB", words))
        sub(/`/, "\\\\fR", words)
    return "\\&" words
}

function emit_entry(page, i) {
    if (kind[page, i] == "text")
        emit(".PP")
    else
        emit(".TP\n\\fB" roff(term[page, i]) "\\fR")
    emit(roff(text[page, i]))
}

# An option that an earlier command has described is only named.
function emit_command(page,    i, heading, repeated) {
    emit(".SH " toupper(name[page]) "\n.B fxbake " name[page] "\n" roff(operands[page]))
    for (i = 1; i <= count[page]; i++) {
        if (kind[page, i] == "heading") {
            heading = text[page, i]
        } else if (described[term[page, i], text[page, i]]++) {
            repeated = repeated " " flags[page, i]
        } else {
            if (heading != "")
                emit(".SS " roff(heading))
            heading = ""
            emit_entry(page, i)
        }
    }
    if (repeated != "")
        emit(".PP\n" roff("Options as above:" repeated))
}

BEGIN {
    emit(".TH FXBAKE 1 \"\" \"" version "\"\n.nh\n.ad l")
    emit(".SH NAME\nfxbake \\- bake visual effects to PNG sequences, sprite sheets and videos")
    emit(".SH SYNOPSIS\n.B fxbake\n" roff(operands[0]) "\n.SH DESCRIPTION")
    for (i = 1; i <= count[0]; i++) {
        if (kind[0, i] == "heading")
            emit(".SH " toupper(text[0, i]))
        else
            emit_entry(0, i)
    }
    for (page = 1; page <= pages; page++)
        emit_command(page)
    emit(".SH SEE ALSO\nThe full manual is in\n.I share/doc/fxbake\nunder the installation prefix.")
}
