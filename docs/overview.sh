#!/bin/sh
# Remakes docs/images/overview.png from the game of first-script.md. Needs gamepress, Chromium, an emoji font and ImageMagick.
set -eu
gamepress=${GAMEPRESS:-gamepress}
docs=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

example() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/p" "$docs/first-script.md" | sed '1d;$d'; }
# An address, the window's size and a file.
shoot() {
    chromium --headless --no-sandbox --disable-background-networking --hide-scrollbars --user-data-dir=profile \
        --force-device-scale-factor=2 --timeout=4000 --window-size="$2" --screenshot="$3" "$1" >/dev/null 2>&1
}

example csv >cards.csv
example toml >game.toml
example luau >rules.luau
"$gamepress" export . --to svg >/dev/null
"$gamepress" balance . --report balance.html >/dev/null 2>&1
"$gamepress" play . --web --bots random,human --seed 3 --port 0 >address 2>/dev/null &
server=$!
until grep -q http address; do
    kill -0 "$server" 2>/dev/null || { echo "play --web did not start" >&2; exit 1; }
    sleep 1
done
shoot "$(grep -o 'http[^ ]*' address | head -n 1)" 760,825 table.png
kill "$server"

rows=$(sed -n '1p;3p;6p;10p;14p;16,18p;20,21p' cards.csv | sed 's|^|<tr><td>|; s|,|<td>|g')
cards=$(for name in fox panda tiger dragon; do printf '<img src="%s">' out/*/animals-$name.svg; done)
ranked=$(tr -d '\n' <balance.html | sed 's|<li|\n&|g; s|</li>|&\n|g' | grep '^<li.*<img' | sed -n '1p;$p')
cat >overview.html <<END
<meta charset="utf-8">
$(sed -n '/<style>/,/<\/style>/p' balance.html)
<style>
  body { display: flex; gap: 26px; max-width: none; margin: 0; padding: 16px 20px; background: #f6f2e9; }
  h1 { margin: 0 0 10px; font-size: 19px; }
  table { width: 240px; table-layout: auto; white-space: nowrap; }
  td { padding: 7px 9px; border: 1px solid #ccc; background: #fff; text-align: left; }
  .printed { display: grid; grid-template-columns: 140px 140px; gap: 8px; }
  .printed img, .table { width: 100%; border-radius: 8px; box-shadow: 0 1px 4px #0005; }
  .cards { grid-template: 197px 197px / 330px; gap: 6px; margin: 0; }
</style>
<div><h1>A spreadsheet…</h1><table>$rows</table></div>
<div><h1>is printed,</h1><div class="printed">$cards</div></div>
<div><h1>balanced</h1><ol class="cards">$ranked</ol></div>
<div style="flex: 1"><h1>and played.</h1><img class="table" src="table.png"></div>
END
shoot "file://$scratch/overview.html" 1340,700 overview.png
convert overview.png -trim -bordercolor '#f6f2e9' -border 36 -resize 1800x +dither -colors 255 -strip \
    "PNG8:$docs/images/overview.png"
