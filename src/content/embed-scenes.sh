#!/bin/sh
# Prints the C source of BUILTIN_SCENES, from the scene files given as arguments.
set -eu

echo '#include "content/builtin.h"'
echo 'const BuiltinScene BUILTIN_SCENES[] = {'
for file in "$@"; do
    echo "{\"$(basename "$file" .scene)\", (const char[]){"
    od -An -v -tx1 "$file" | sed "s/\([0-9a-f][0-9a-f]\)/'\\\\x\1',/g"
    echo '0}},'
done
echo '{0, 0}};'
