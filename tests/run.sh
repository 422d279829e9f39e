#!/bin/sh
# Runs the test programs given as arguments, shows the output of those that fail, and counts the tests.
# Several run at once, as many of them mostly wait for the program that they drive.
set -u

logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT
# shellcheck disable=SC2016 # it is the inner shell that expands these
printf '%s\n' "$@" | xargs -P "${TESTS_AT_ONCE:-4}" -n 1 sh -c '
    log=$0/$(echo "$1" | tr / _) began=$(date +%s)
    timeout 400 "$1" >"$log" 2>&1 </dev/null
    echo $? $(($(date +%s) - began)) >"$log.status"' "$logs"

passed=0 failed=0 skipped=0
for program in "$@"; do
    log=$logs/$(echo "$program" | tr / _)
    read -r status seconds <"$log.status"
    ok=$(grep -ac '^\[       OK \]' "$log")
    skips=$(sed -n 's/^\[  SKIPPED \] \([0-9]*\) test.*/\1/p' "$log")
    failures=$(sed -n 's/^\[  FAILED  \] \([0-9]*\) test.*/\1/p' "$log")
    passed=$((passed + ok))
    skipped=$((skipped + ${skips:-0}))
    if [ "$status" = 0 ]; then
        echo "ok    ${program##*/tests/} ($ok in $seconds s)"
    else
        failed=$((failed + ${failures:-1}))
        echo "FAIL  ${program##*/tests/} (exit $status after $seconds s)"
        grep -av '^\[ RUN\|^\[       OK' "$log"
    fi
done
echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" -eq 0 ] && [ "$passed" -gt 0 ]
