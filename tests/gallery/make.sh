#!/bin/sh
# Makes the README's pictures from the live view's own output. Usage: make.sh SHOOT
set -eu

shoot=$1 font=/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p scenes/gallery

still() {
    "$shoot" "$font" "$2" "$3" "$4" "$work/$1" "COLORTERM=truecolor exec raytty $5"
    ffmpeg -v error -y -i "$work/${1}000.png" -pred mixed -compression_level 9 "scenes/gallery/$1.png"
}
still court 120 36 0 court
still cornell 120 36 0 cornell
still caustics 120 36 0 caustics
still prism 120 36 0 prism
still ascii 120 36 1 'mirrors --glyphs ascii'
still statues 120 36 0 statues
still dice 120 36 0 dice
still splats 120 36 0 splats

"$shoot" "$font" 100 30 40 "$work/tour" 'COLORTERM=truecolor exec raytty mirrors --tour'
ffmpeg -v error -y -framerate 12 -i "$work/tour%03d.png" \
    -vf 'split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none' scenes/gallery/mirrors.gif
test "$(cat scenes/gallery/* | wc -c)" -lt 3000000
