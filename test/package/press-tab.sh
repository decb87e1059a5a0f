#!/usr/bin/env bash
# press-tab.sh SHELL PREFIX: types each line of standard input into SHELL, which
# loads the completions installed in PREFIX, and prints the line as a tab leaves it.
set -euo pipefail
shell=$1 share=$2/share
export HOME=$PWD TERM=dumb LC_ALL=C.UTF-8

# keys SETUP
keys() {
  printf '%s\n' "$1"
  # The tab, an end mark, and then the line is wrapped in a command that shows it.
  sed "s/\$/\t@' >>lines\x01printf '%s\\\\n' '/"
  echo exit
}

rm -f lines
case $shell in
bash)
  keys "source '$share/bash-completion/completions/culint'" |
    script --quiet --command 'bash --norc' /dev/null >/dev/null
  ;;
zsh)
  keys "fpath+=('$share/zsh/site-functions'); bindkey -e; autoload compinit; compinit -D -u" |
    script --quiet --command 'zsh -f' /dev/null >/dev/null
  ;;
esac
cat lines
