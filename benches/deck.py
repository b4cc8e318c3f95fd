"""Writes the decks that are timed. The main one is written twice over: as a game, and as a Typst document."""

import csv
import random
from pathlib import Path

PICTURES = 20
SHAPES_IN_A_PICTURE = 40
EMOJI = [chr(ord("🐀") + number) for number in range(PICTURES)]
VOCABULARY = (
    "take give keep play hide show card token round player rival river forest castle market dragon "
    "coin wood stone before during every first last any two three then unless instead again score"
)

FILES = {
    "game.toml": """[print]
marks = "none"
bleed = 0

[deck.cards]
data = "cards.csv"
front = "front.svg"
back = "back.svg"
""",
    "front.svg": """<svg xmlns="http://www.w3.org/2000/svg" font-family="DejaVu Sans" viewBox="0 0 63.5 88.9">
<rect fill="#eef2e4" width="63.5" height="88.9"/>
<circle fill="#e8a33d" r="4" cx="54.5" cy="9"/>
<text font-weight="bold" font-size="3.528" x="5" y="10">{{ name }}</text>
<text text-anchor="middle" font-size="3.528" x="54.5" y="10.3">{{ cost }}</text>
<image href="{{ art }}" width="53.5" height="40" x="5" y="15"/>
<rect id="frame" fill="none" width="53.5" height="27" x="5" y="58"/>
<text style="shape-inside:url(#frame)" font-size="2.822">{{ text }}</text>
</svg>
""",
    "back.svg": """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 63.5 88.9">
<rect fill="#35584a" width="63.5" height="88.9"/>
<circle fill="#eef2e4" r="20" cx="31.75" cy="44.45"/>
</svg>
""",
    "cards.typ": """#set text(size: 8pt, font: "DejaVu Sans")
#set page(margin: (y: 15mm, x: 9.75mm), paper: "a4")
#let at(x, y, body) = place(dx: x * 1mm, dy: y * 1mm, body)
#let front(row) = box(fill: rgb("#eef2e4"), height: 88.9mm, width: 63.5mm)[
  #at(50.5, 5, circle(fill: rgb("#e8a33d"), radius: 4mm, align(horizon + center, text(10pt, row.cost))))
  #at(5, 7.4, text(10pt, strong(row.name)))
  #at(5, 15, image(row.art, height: 40mm, width: 53.5mm))
  #at(5, 58, block(width: 53.5mm, row.text))
]
#let reverse = image(height: 88.9mm, width: 63.5mm, "back.svg")
#for rows in csv(row-type: dictionary, "cards.csv").chunks(9) {
  page(grid(columns: 3, ..rows.map(front)))
  page(align(right, text(dir: rtl, grid(columns: 3, ..(reverse,) * rows.len()))))
}
""",
}

PHRASES = 100
NESTING_PHRASES = ["Each other player may {effect}", "If you lead, {effect}"]
VERBS = "draw discard gain lose pay steal trash reveal return double".split()
NOUNS = "card coin point gem token action tile star sword shield".split()
NUMBERS = "1 2 3 4 5 two three four".split()
WORDED_GAME = """[deck.cards]
data = "cards.csv"

[zone.pile]
starts = "cards"

[rules]
script = "rules.luau"
"""
WORDED_SCRIPT = """local rules = {}
rules.NAME = {
ENTRIES
}
function rules.turn(game, player) game:finish(player) end
return rules
"""


def picture(chance: random.Random) -> str:
    """Blots of two curves each, in random colours."""
    blots = []
    for _ in range(SHAPES_IN_A_PICTURE):
        points = [f"{chance.random() * 107:.1f},{chance.random() * 80:.1f}" for _ in range(7)]
        blots.append(f'<path fill="#{chance.randrange(1 << 24):06x}" d="M{points[0]}C{" ".join(points[1:])}z"/>')
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 107 80">{"".join(blots)}</svg>'


def write_deck(folder: Path, size: int, emoji: bool = False) -> None:
    """Each card has a name, a cost, 12 to 28 words in a frame and one of the pictures. All share one back."""
    chance, words = random.Random(7), VOCABULARY.split()
    folder.mkdir()
    pictures = {f"picture-{number}.svg": picture(chance) for number in range(PICTURES)}
    for name, text in (FILES | pictures).items():
        (folder / name).write_text(text, encoding="utf-8")
    rows = [
        {
            "name": f"{chance.choice(words).capitalize()} {number}",
            "cost": chance.randrange(10),
            "art": chance.choice(EMOJI if emoji else list(pictures)),
            "text": " ".join(chance.choice(words) for _ in range(chance.randrange(12, 29))).capitalize() + ".",
        }
        for number in range(size)
    ]
    with (folder / "cards.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def write_worded_game(folder: Path, size: int, has_phrases: bool) -> None:
    """Each card has one to three sentences of 100 phrases. With no phrases, the script has the same functions."""
    chance = random.Random(7)
    phrases = [f"{verb} {{n}} {noun}(s)" for verb in VERBS for noun in NOUNS][: PHRASES - len(NESTING_PHRASES)]

    def sentence() -> str:
        effect = chance.choice(phrases).replace("{n}", chance.choice(NUMBERS)).replace("(s)", "s")
        opening = chance.choice(["", "", "", "each other player may ", "if you lead, "])
        return f"{opening}{effect}.".capitalize()

    play = "function(game, player, piece, n) player.score += 1 end"
    entries = [f'["{phrase}"] = {play},' for phrase in [*phrases, *NESTING_PHRASES]]
    script = WORDED_SCRIPT.replace("NAME", "phrases" if has_phrases else "effects")
    folder.mkdir()
    (folder / "game.toml").write_text(WORDED_GAME, encoding="utf-8")
    (folder / "rules.luau").write_text(script.replace("ENTRIES", "\n".join(entries)), encoding="utf-8")
    with (folder / "cards.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["name", "cost", "text"])
        for number in range(size):
            text = " ".join(sentence() for _ in range(chance.randint(1, 3)))
            writer.writerow([f"Card {number}", chance.randrange(10), text])


def write_photos(folder: Path, count: int) -> None:
    """A deck of 12-megapixel photos. Noise at three scales gives them about the size of a camera's files."""
    from PIL import Image

    chance, size = random.Random(7), (3_000, 4_000)

    def noise(width: int, height: int) -> Image.Image:
        return Image.frombytes("RGB", (width, height), chance.randbytes(width * height * 3)).resize(size)

    folder.mkdir()
    (folder / "game.toml").write_text('[deck.photos]\nimages = "*.jpg"\n', encoding="utf-8")
    grain = Image.blend(noise(300, 400), noise(*size), 0.4)
    for number in range(count):
        Image.blend(noise(12, 16), grain, 0.25).save(folder / f"photo-{number}.jpg", quality=90)
