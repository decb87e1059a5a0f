#!/bin/sh
# toy.sh PROBES RULE/PATTERN SHOWS FAULTY FIXED [KEY: VALUE]
# Adds a pair that should fail at run time and takes no time to build: each side
# is one line of shell.
set -eu
mkdir -p "$1/$2"
touch "$1/probe.h"
cd "$1/$2"
printf '%s\n' 'version: 1' 'fault: The fault.' 'fix: The fix.' 'fails-at: run' \
  "shows: '$3'" "${6:-}" >pair.yaml
echo 'install app.sh app' >build.sh
printf '%s\n' '#!/bin/sh' "$4" >app.sh
printf '%s\n' '--- faulty/app.sh' '+++ fixed/app.sh' '@@ -2 +2 @@' "-$4" "+$5" >fix.diff
