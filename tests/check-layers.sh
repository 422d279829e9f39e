#!/bin/sh
# Holds the includes of src/ to its layers. Each may use itself, base and those listed; cli may use all.
set -u

status=0
check() {
    layer=$1
    if grep -rsn '^#include "' "src/$layer" | grep -Ev "\"(base|$layer|$2)/"; then
        status=1
    fi
}
check base base
check accel base
check scene base
check import scene
check trace 'accel|scene'
check bake 'trace|scene|accel'
check optics scene
check sample base
check cell base
check term cell
check geometry 'accel|scene'
check fuse 'import|scene'
check content 'import|bake|geometry|fuse|optics|trace|scene|accel'
check render 'trace|sample|optics|scene|accel'
check output cell
check ui 'content|render|output|term|cell|bake|geometry|fuse|import|optics|sample|trace|scene|accel'
exit $status
