#!/bin/sh
# The lines that --diff adds, but for empty ones.
set -u
culint check --commands build.sh --diff "$@" >fixes.diff
[ $? -eq 1 ] || exit 2
sed -n '/^+++ /d; /^+./p' fixes.diff
