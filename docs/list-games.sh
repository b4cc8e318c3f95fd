#!/bin/sh
# Remakes docs/images/list-games.png from the kits' samples. Needs gamepress and ImageMagick.
set -eu
gamepress=${GAMEPRESS:-gamepress}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
for kit in memory trumps bingo dominoes loop spot flash; do
    "$gamepress" new "$scratch/$kit" --kit $kit >/dev/null 2>&1
    "$gamepress" export "$scratch/$kit" --to png --set print.dpi=100 --out "$scratch/$kit/out" >/dev/null
done

# place KIT NUMBER SIDE X Y: lays that card's side on the picture.
picture=$scratch/picture.png
convert -size 1500x936 xc:'#dfe6ec' "$picture"
place() {
    card=$(find "$scratch/$1/out" -name '*.png' ! -name 'calls-*' ! -name '*back.png' | sort -V | sed -n "$2p")
    if [ "$3" = back ]; then card=${card%.png}-back.png; fi
    convert "$picture" "$card" -geometry "+$4+$5" -composite "$picture"
}
place bingo 1 front 24 24
place trumps 1 front 422 24
place loop 1 front 696 24
place memory 1 front 984 24
place memory 1 front 1240 24
place flash 2 front 1102 284
place flash 2 back 1102 600
place dominoes 1 front 24 560
place dominoes 2 front 24 738
place spot 1 front 412 500
place spot 2 front 756 500
convert "$picture" -resize 1100x +dither -colors 255 -strip "PNG8:$(dirname "$0")/images/list-games.png"
