#!/bin/sh
# Remakes docs/images/designs.png from the sample cards. Needs gamepress, Poppler and ImageMagick.
set -eu
gamepress=${GAMEPRESS:-gamepress}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
"$gamepress" designs --paper 210x310mm --out "$scratch" >/dev/null
pdftoppm -r 300 -png -singlefile "$scratch/designs.pdf" "$scratch/sheet"
convert "$scratch/sheet.png" -trim -bordercolor white -border 40 -resize 1100x +dither -colors 255 -strip \
    "PNG8:$(dirname "$0")/images/designs.png"
