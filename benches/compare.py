#!/usr/bin/env python3
"""Times gamepress and its peers in turn, and prints the medians as Markdown tables. It needs Linux or macOS.

pip install -r benches/requirements.txt
cargo build --release
python3 benches/compare.py
"""

import argparse
import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import astuple, dataclass
from functools import partial
from pathlib import Path

from deck import write_deck, write_photos, write_worded_game
from preview import chromium, opened, seconds_to_show

ROOT = Path(__file__).resolve().parent.parent
DESIGNS = sorted(path.parent.name for path in ROOT.glob("templates/designs/*/front.svg"))
PHOTOS = 12
RECORDED_GAMES = 700_000
# A game in OpenSpiel and its number of games; then what races it, how many games, and with which arguments.
RACES = [
    ("othello", 3_000, [("Reversi", 4_000_000, "reversi")]),
    (
        "hearts",
        60_000,
        [
            ("Hearts as a table script", 20_000, "tests/games/hearts"),
            ("The same with `where { … }`", 20_000, "tests/games/hearts --variant tables"),
        ],
    ),
]
# What is saved in the preview, its file, and a change to it.
SAVES = [
    ("One card's name", "cards.csv", " 0,", " nought,"),
    ("The template", "front.svg", "#eef2e4", "#e4eef2"),
]
# What is played, how many games, and with which arguments.
SIMULATIONS = [
    ("Build Your House, `greedy`, 4 players", 100_000, "build-your-house --players 4 --bots greedy"),
    ("The same as a state machine", 2_000, "tests/games/scripted-house --players 4 --bots greedy"),
    ("Build Your House, `random`, 4 players", 50_000, "build-your-house --players 4 --bots random"),
    ("The same as a state machine", 2_000, "tests/games/scripted-house --players 4 --bots random"),
    ("Reversi, `greedy`", 100_000, "reversi --bots greedy"),
    ("Reversi, `mcts` against `greedy`", 40, "reversi --bots mcts,greedy"),
    ("Build Your House, `mcts` against `greedy`", 20, "build-your-house --players 2 --bots mcts,greedy"),
]
# Each kit, and how many games of its sample are played. `benches/games` has the same games as scripts.
KITS = [("race", 20_000), ("shedding", 10_000)]
# Reading a game takes milliseconds, so it is timed this many times as often.
READING_REPEATS = 20


@dataclass
class Timing:
    seconds: float
    megabytes: float
    cpu_seconds: float


def measure(command: list[str], times_itself: bool = False) -> Timing:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=ROOT) as process:
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Timing(float(output) if times_itself else seconds, peak_bytes / 1e6, usage.ru_utime + usage.ru_stime)


def peer(name: str, argument: object) -> Timing:
    return measure([sys.executable, str(ROOT / "benches/peers.py"), name, str(argument)], times_itself=True)


def in_turn(runs: int, *contenders: Callable[[], Timing]) -> list[Timing]:
    """Taking turns spreads the machine's changes of speed over all of them."""
    rounds = [[contender() for contender in contenders] for _ in range(runs)]
    return [Timing(*map(statistics.median, zip(*map(astuple, own), strict=True))) for own in zip(*rounds, strict=True)]


def printing(program: str, runs: int, scratch: Path) -> None:
    print("| Cards | gamepress | Memory | PDF | Typst | Memory | PDF | Speed |\n|--:|--:|--:|--:|--:|--:|--:|--:|")
    for cards in (1_000, 10_000):
        folder = scratch / f"deck{cards}"
        write_deck(folder, cards)
        build = partial(measure, [program, "build", str(folder), "-o", str(folder)])
        ours, theirs = in_turn(runs, build, partial(peer, "typst", folder))
        cells = [
            f"{timing.seconds * 1000:,.0f} ms | {timing.megabytes:,.0f} MB | "
            f"{(folder / pdf).stat().st_size / 1000:,.0f} KB"
            for timing, pdf in [(ours, f"{folder.name}.pdf"), (theirs, "cards.pdf")]
        ]
        print(f"| {cards:,} | {' | '.join(cells)} | {theirs.seconds / ours.seconds:.1f} × |")


def designs(program: str, runs: int, scratch: Path) -> None:
    write_deck(scratch / "own", 1_000)
    write_deck(scratch / "emoji", 1_000, emoji=True)
    games = [[str(scratch / "own")], *([str(scratch / "emoji/cards.csv"), "--design", name] for name in DESIGNS)]
    own, *others = in_turn(runs, *(partial(measure, [program, "build", *game, "-o", str(scratch)]) for game in games))
    print(f"| Design | {' | '.join(f'`{name}`' for name in DESIGNS)} |\n|---|{'--:|' * len(DESIGNS)}")
    print(f"| Time | {' | '.join(f'{timing.seconds / own.seconds:.1f} ×' for timing in others)} |")


def previewing(program: str, runs: int, scratch: Path) -> None:
    folders = [scratch / "100", scratch / "1000"]
    for folder in folders:
        write_deck(folder, int(folder.name))
    print("| Saved | 100 cards | 1,000 cards | Ratio |\n|---|--:|--:|--:|")
    with chromium() as browser, ExitStack() as previews:
        decks = [(previews.enter_context(opened(browser, program, folder)), folder) for folder in folders]
        for name, file, old, new in SAVES:
            rounds = [[seconds_to_show(page, deck / file, old, new) for page, deck in decks] for _ in range(3 * runs)]
            small, large = map(statistics.median, zip(*rounds, strict=True))
            print(f"| {name} | {small * 1000:.0f} ms | {large * 1000:.0f} ms | {large / small:.1f} × |")


def photos(program: str, runs: int, scratch: Path) -> None:
    folder = scratch / "photos"
    # In a process of its own, since a child's peak memory starts at its parent's.
    writer = multiprocessing.Process(target=write_photos, args=(folder, PHOTOS))
    writer.start()
    writer.join()
    build = partial(measure, [program, "build", str(folder), "--threads", "1", "-o", str(scratch)])
    ours, theirs = in_turn(runs, build, partial(peer, "pillow", folder))
    print("| Photos | gamepress | Memory | Pillow | Speed |\n|--:|--:|--:|--:|--:|")
    times = f"{ours.seconds * 1000:,.0f} ms | {ours.megabytes:,.0f} MB | {theirs.seconds * 1000:,.0f} ms"
    print(f"| {PHOTOS} | {times} | {theirs.seconds / ours.seconds:.1f} × |")


def replaying(program: str, runs: int, scratch: Path) -> None:
    record = scratch / "games.jsonl"
    games = ["--bots", "random", "--games", str(RECORDED_GAMES)]
    measure([program, "simulate", "reversi", *games, "--record", str(record)])
    (first,) = in_turn(runs, partial(measure, [program, "replay", "reversi", str(record), "--only", "1"]))
    print("| Record | `replay --only 1` | Memory |\n|--:|--:|--:|")
    print(f"| {record.stat().st_size / 1e6:,.0f} MB | {first.seconds * 1000:,.0f} ms | {first.megabytes:,.0f} MB |")


def playing(program: str, runs: int, _scratch: Path) -> None:
    def simulate(games: int, arguments: str) -> list[Callable[[], Timing]]:
        command = [program, "simulate", *arguments.split(), "--games", str(games), "--seed", "1", "--threads"]
        return [partial(measure, [*command, threads]) for threads in ("1", "2")]

    def row(name: str, games: int, one: Timing, two: Timing) -> None:
        rates = [f"{games / run.seconds:,.{0 if games > 100 else 1}f}" for run in (one, two)]
        print(f"| {name} | {' | '.join(rates)} | {one.seconds / two.seconds:.2f} × |")

    print("| Games a second | One thread | Two threads | Gain |\n|---|--:|--:|--:|")
    for their_game, their_games, rivals in RACES:
        ours = [run for _, games, game in rivals for run in simulate(games, f"{game} --bots random")]
        theirs, *timings = in_turn(runs, partial(peer, their_game, their_games), *ours)
        their_rate = their_games / theirs.seconds
        print(f"| OpenSpiel's {their_game.capitalize()}, random | {their_rate:,.0f} | | |")
        for (name, games, _), one, two in zip(rivals, timings[::2], timings[1::2], strict=True):
            ratio = games / one.seconds / their_rate
            row(f"{name}, `random`: {ratio:,.{0 if ratio > 10 else 2}f} × OpenSpiel", games, one, two)
    for name, games, arguments in SIMULATIONS:
        row(name, games, *in_turn(runs, *simulate(games, arguments)))


def phrases(program: str, runs: int, scratch: Path) -> None:
    def read(has_phrases: bool) -> Callable[[], Timing]:
        folder = scratch / ("phrases" if has_phrases else "none")
        write_worded_game(folder, 1_000, has_phrases)
        options = ["--games", "1", "--bots", "random", "--threads", "1"]
        return partial(measure, [program, "simulate", str(folder), *options])

    without, matched = (run.cpu_seconds for run in in_turn(runs * READING_REPEATS, read(False), read(True)))
    print("| CPU time to read 1,000 cards | With no phrases | With 100 | Added |\n|---|--:|--:|--:|")
    print(f"| `simulate --games 1` | {without * 1000:.1f} ms | {matched * 1000:.1f} ms | {matched / without - 1:.0%} |")


def kits(program: str, runs: int, _scratch: Path) -> None:
    print("| Games a CPU second, 4 players | Kit | Script | Speed |\n|---|--:|--:|--:|")
    for name, games in KITS:
        options = ["--players", "4", "--bots", "random", "--games", str(games), "--threads", "1"]
        contenders = [[f"templates/kits/{name}/game.toml"], [f"benches/games/{name}"]]
        timings = in_turn(runs, *(partial(measure, [program, "simulate", *game, *options]) for game in contenders))
        kit, script = (games / timing.cpu_seconds for timing in timings)
        print(f"| `{name}` | {kit:,.0f} | {script:,.0f} | {kit / script:.2f} × |")


def main() -> None:
    in_order = (printing, designs, previewing, photos, playing, replaying, phrases, kits)
    tables = {table.__name__: table for table in in_order}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--program", type=Path, default=ROOT / "target/release/gamepress")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", choices=tables, action="append", help="print only this table")
    arguments = parser.parse_args()
    for name in arguments.only or tables:
        with tempfile.TemporaryDirectory() as scratch:
            tables[name](str(arguments.program.resolve()), arguments.runs, Path(scratch))
        print()


if __name__ == "__main__":
    main()
