#!/bin/sh
# exits.sh STATUS COMMAND...: runs COMMAND, and fails unless it exits with STATUS.
expected=$1
shift
"$@"
actual=$?
[ "$actual" -eq "$expected" ] && exit 0
echo "expected exit status $expected, got $actual: $*" >&2
exit 1
