#!/usr/bin/env bash
# old-project.sh FOLDER: makes a repository with one old fault, and adopts
# culint in it as docs/ci.md says. Inputs/scale.cu adds a new fault.
set -euo pipefail
here=$(dirname "$0")
rm -rf "$1"
cp -r "$here/Inputs/old" "$1"
cd "$1"
git init --quiet --initial-branch main
git config user.name Test
git config user.email test@example.invalid
echo /build >.gitignore
"$here/../../scripts/example.sh" 'Adopt culint' | bash -e
git add .
git commit --quiet --message 'Adopt culint'
