#!/usr/bin/env bash
# pre-commit.sh [OPTION...] FILE...: the hook. A fault may span files, so the
# whole project is checked, and the files only limit what is reported.
set -euo pipefail

if ! command -v culint >/dev/null; then
  echo "culint is not on PATH; install it, or commit with SKIP=culint" >&2
  exit 2
fi

# pre-commit puts the files after the hook's args, with nothing between. No
# option's value has one of the endings that .pre-commit-hooks.yaml asks for.
options=("$@") only=()
while [[ ${#options[@]} != 0 && -f ${options[-1]} &&
  ${options[-1]} =~ \.(cu|cuh|c|cc|cpp|cxx|h|hh|hpp|hxx|inc|inl|ipp|tpp)$ ]]; do
  only+=("--only=${options[-1]}")
  unset 'options[-1]'
done
exec culint check "${only[@]}" "${options[@]}"
