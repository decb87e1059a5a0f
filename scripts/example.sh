#!/usr/bin/env bash
# example.sh TITLE: prints the block of docs/ci.md that starts with `# TITLE`,
# so that what is linted and tested is what users copy.
set -euo pipefail
awk -v title="# $1" '
  !indent && substr($0, match($0, /[^ ]/)) == title { indent = RSTART }
  indent && /^ *```/ { exit }
  indent { print substr($0, indent) }
  END { exit !indent }
' "$(dirname "$0")/../docs/ci.md"
