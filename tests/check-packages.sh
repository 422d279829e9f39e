#!/bin/sh
# Installs raytty in each way that it ships, and opens every built-in scene, a glTF file and a LAS file with the source tree gone.
set -eu
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CACHE_HOME="$work/cache"

# One triangle as glTF, and three points as LAS 1.2: a header of 227 bytes, and then records of 20.
cat >"$work/a.gltf" <<'GLTF'
{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
 "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
 "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}],
 "bufferViews": [{"buffer": 0, "byteLength": 36}],
 "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}
GLTF
perl -e 'print pack("a24 C2 a68 v V2 C v V a20 d<12", "LASF", 1, 2, "", 227, 227, 0, 0, 20, 3, "", 1, 1, 1, (0) x 3, (9, 0) x 3),
    map { pack "l<3 a8", @$_, "" } [0, 0, 0], [9, 0, 0], [0, 9, 9]' >"$work/a.las"

runs_every_scene() {
    for scene in scenes/*.scene; do
        name=$(basename "$scene" .scene)
        (cd "$work" && "$1" render "$name" --size 30x8 --light direct --rays 0.3 -o out.txt)
        if [ "$name" != lab ] && ! grep -q '[^ ]' "$work/out.txt"; then # the lab starts as an empty bench
            echo "FAIL  $2: $name is blank"
            exit 1
        fi
    done
    "$1" info --json "$work/a.gltf" | grep -q '"triangles": 1,'
    "$1" info --json "$work/a.las" | grep -q '"points": 3,'
    echo "ok    $2"
}

make -s dist BUILD="$work"
tar -xzf "$work"/raytty-*.tar.gz -C "$work"
source=$(echo "$work"/raytty-*/)
make -s -C "$source" -j2 install CC=clang CFLAGS=-O1 KERNELS=plain DESTDIR="$work/a stage" PREFIX=/opt/r
make -s -C "$source" deb CC=clang CFLAGS=-O1 KERNELS=plain >/dev/null
dpkg-deb -x "$source"/build/raytty_*.deb "$work/deb"
make -s -C "$source" static CFLAGS=-O1 KERNELS=plain >/dev/null
mkdir "$work/bare"
cp "$source/build/raytty-static" "$work/bare/raytty"
rm -r "$source"

runs_every_scene "$work/a stage/opt/r/bin/raytty" 'make install, from the tarball, by clang'
runs_every_scene "$work/deb/usr/bin/raytty" 'make deb'
runs_every_scene "$work/bare/raytty" 'make static'
test -s "$work/deb/usr/share/man/man1/raytty.1.gz"
if ldd "$work/bare/raytty" >/dev/null 2>&1; then exit 1; fi
if [ "$(id -u)" -eq 0 ] && chroot "$work/bare" /raytty --version >/dev/null 2>&1; then
    TERM=foot script -qec "chroot '$work/bare' /raytty --frames 3 --no-queries" /dev/null </dev/null | grep -q '1049h'
    echo 'ok    the static live view, with no other file in its root'
fi

share="$work/a stage/opt/r/share"
bash -c '. "$0"; COMP_WORDS=(raytty --glyphs br) COMP_CWORD=2; _raytty; [ "${COMPREPLY[*]}" = braille ]' \
    "$share/bash-completion/completions/raytty"
zsh -n "$share/zsh/site-functions/_raytty"
# shellcheck disable=SC2016 # it is fish that expands this
HOME=$work fish -c 'source $argv[1]; complete -C "raytty --glyphs br"' "$share/fish/vendor_completions.d/raytty.fish" | grep -q braille
echo 'ok    completions'

make -s uninstall DESTDIR="$work/a stage" PREFIX=/opt/r
test -z "$(find "$work/a stage" -type f)"
echo 'ok    make uninstall'
