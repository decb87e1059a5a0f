#!/bin/sh
# Reads the output of `culint rules`, and checks each rule's files under $1.
set -eu
while read -r rule _ summary; do
  ls -d "$1/test/rules/$rule.test" "$1/runtime_probes/$rule"
  tr -d '`' <"$1/docs/rules/$rule.md" | tr '\n' ' ' |
    grep -qF "# $rule  ${summary% (opt-in)}." || {
    echo "the page of $rule does not start with its summary" >&2
    exit 1
  }
done
