# shellcheck shell=bash disable=SC1091
# complete.bash PREFIX LINE: prints what bash-completion offers at the end of the line.
. /usr/share/bash-completion/bash_completion
XDG_DATA_DIRS=$1/share __load_completion fxbake
COMP_LINE=$2 COMP_POINT=${#2}
read -ra COMP_WORDS <<<"$2"
[[ $2 == *' ' ]] && COMP_WORDS+=("")
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
read -r _ _ function _ < <(complete -p fxbake)
"$function"
printf '%s\n' "${COMPREPLY[@]}"
