#!/bin/sh
# Runs one libFuzzer target. Usage: run.sh BUILD SECONDS TARGET
# A finding is left in BUILD/work/TARGET, beside the log and the corpus, which the next run goes on from.
set -eu

root=$(pwd) build=$(cd "$1" && pwd) seconds=$2 target=$3
mkdir -p "$build/work/$target/corpus"
cd "$build/work/$target"
case $target in
gltf | bake | replies | wire) program=$target ;;
las | pcd | xyz | kitti | colmap | splat | spz | ply_splats | poses) program=capture ;;
*) program='file' ;;
esac
case $target in
scene) cp "$root"/scenes/*.scene corpus && cp "$root/tests/optics/format-1.scene" corpus && words="scene/words.c" ;;
3mf) words='import/threemf*.c' ;;
gltf) words='import/gltf/*.c' ;;
las | pcd | xyz | kitti | colmap | splat | spz | ply_splats | poses) words='import/capture/*.c' ;;
replies) words=term/probe.c ;;
bake) words=bake/bake_file.c ;;
*) words="import/$target*.c" ;;
esac
# The dictionary is the parser's own string literals, with a negative number and a no-break space.
# shellcheck disable=SC2086 # the pattern is meant to be expanded
{ printf '%s\n' '"-1"' '"\xC2\xA0"' && grep -ho '"[A-Za-z0-9_:]\+"' "$root"/src/$words || true; } | sort -u >words
if FUZZ_FORMAT=$target FUZZ_HELPER=$build/../raytty-assimp "$build/tests/fuzz/fuzz_$program" corpus -dict=words \
    -max_total_time="$seconds" -max_len=16384 -timeout=30 -rss_limit_mb=4096 >log 2>&1; then
    echo "ok    $target: $(tail -n 1 log)"
else
    echo "FAIL  $target: see $PWD/log"
    exit 1
fi
