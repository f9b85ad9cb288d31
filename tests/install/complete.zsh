# complete.zsh PREFIX LINE: prints what zsh offers at the end of the line.
# Completion runs only in the line editor, so this types into a zsh on a pseudo-terminal.
zmodload zsh/zpty
zpty shell timeout --foreground 20 zsh -f -i
zpty -w shell "fpath=(${(q)1}/share/zsh/site-functions \$fpath); autoload compinit; compinit -u -D"
# Tab puts all matches on the line, and Return prints the line in place of running it.
zpty -w shell 'zle -C all complete-word _generic; bindkey "^I" all'
zpty -w shell 'zstyle ":completion:all:*" completer _all_matches _complete'
zpty -w shell 'zstyle ":completion:all:*" insert true'
zpty -w shell 'preexec() { print -rl -- ${=1} >offers; exit }; PS1=ready$((1+1))'
zpty -r shell output '*ready2*'
zpty -w shell "$2"$'\t'
while zpty -r shell output; do :; done
typed=(${=2})
[[ $2 == *' ' ]] && typed+=x
tail -n +$#typed offers
