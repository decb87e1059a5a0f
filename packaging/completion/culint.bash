# shellcheck shell=bash
# Completes culint and culint-probe. The program itself says what may follow.

_culint() {
  local words line word
  # Bash's own words are also split at = and :. The x keeps an empty last word,
  # and read takes the backslashes away.
  # shellcheck disable=SC2162
  read -a words <<<"${COMP_LINE:0:COMP_POINT}x"
  words[-1]=${words[-1]%x}
  # Bash replaces only $2, the end of the word.
  local kept=${words[-1]%"$2"}

  COMPREPLY=()
  while IFS= read -r line; do
    word=${line%%$'\t'*}
    case $word in
    :files) compopt -o default ;;
    :folders) compopt -o dirnames ;;
    *) COMPREPLY+=("${word#"$kept"}") ;;
    esac
    [[ $word != *= ]] || compopt -o nospace
  done < <("${1/#\~/$HOME}" --complete "${words[@]:1}" 2>/dev/null)
}

complete -F _culint culint culint-probe
