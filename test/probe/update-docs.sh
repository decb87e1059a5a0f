#!/bin/sh
# update-docs.sh [DOCS]: rewrites the parts of the manual that come from the
# pairs and their recorded results. It needs culint-probe on the PATH.
set -eu
docs=${1:-$(dirname "$0")/../../docs}

# replace PAGE ARGUMENT...: puts what culint-probe prints, a heading first, in
# place of the page's last section.
replace() {
  page=$1
  shift
  section=$(culint-probe "$@")
  heading=$(printf '%s\n' "$section" | sed -n 1p)
  prose=$(sed "/^$heading\$/,\$d" "$page")
  printf '%s\n\n%s\n' "$prose" "$section" >"$page"
}

replace "$docs/probes.md" --recorded
for page in "$docs"/rules/*.md; do
  replace "$page" --explain "$(basename "$page" .md)"
done
