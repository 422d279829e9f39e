#!/bin/sh
# Runs the test programs given as arguments, shows the output of those that fail, and counts the tests.
set -u

log=$(mktemp)
trap 'rm -f "$log"' EXIT
passed=0 failed=0 skipped=0
for program in "$@"; do
    timeout 300 "$program" >"$log" 2>&1 </dev/null
    status=$?
    ok=$(grep -c '^\[       OK \]' "$log")
    skips=$(sed -n 's/^\[  SKIPPED \] \([0-9]*\) test.*/\1/p' "$log")
    failures=$(sed -n 's/^\[  FAILED  \] \([0-9]*\) test.*/\1/p' "$log")
    passed=$((passed + ok))
    skipped=$((skipped + ${skips:-0}))
    if [ "$status" -eq 0 ]; then
        echo "ok    ${program##*/tests/} ($ok)"
    else
        failed=$((failed + ${failures:-1}))
        echo "FAIL  ${program##*/tests/} (exit $status)"
        grep -v '^\[ RUN\|^\[       OK' "$log"
    fi
done
echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" -eq 0 ] && [ "$passed" -gt 0 ]
