"""The peers' side of the benchmark. Each runs in a process of its own, and prints the seconds that its work took.

Starting Python and loading the peer are not counted.
"""

import io
import random
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path


def typst_deck(folder: str) -> Callable[[], object]:
    import typst

    found = subprocess.run(["fc-match", "--format=%{file}", "DejaVu Sans"], capture_output=True, text=True, check=True)
    fonts, source = [str(Path(found.stdout).parent)], Path(folder, "cards")
    return lambda: typst.compile(f"{source}.typ", output=f"{source}.pdf", font_paths=fonts, ignore_system_fonts=True)


def pillow_photos(folder: str) -> Callable[[], object]:
    """Only decodes each photo at half size, scales it for a card at 300 dpi and saves it."""
    from PIL import Image

    def scale_all() -> None:
        for path in sorted(Path(folder).glob("*.jpg")):
            with Image.open(path) as photo:
                photo.draft("RGB", (photo.width // 2, photo.height // 2))
                photo.resize((788, 1050), Image.Resampling.LANCZOS).save(io.BytesIO(), "JPEG", quality=90)

    return scale_all


def random_games(name: str, count: str, first_actions: Sequence[int] = ()) -> Callable[[], object]:
    """A search of one simulation rates the first position by `count` random games, without leaving C++."""
    import pyspiel

    game = pyspiel.load_game(name)
    rollouts = pyspiel.RandomRolloutEvaluator(n_rollouts=int(count), seed=1)
    bot = pyspiel.MCTSBot(
        game, rollouts, uct_c=2.0, max_simulations=1, max_memory_mb=1000, solve=False, seed=1, verbose=False
    )
    start = game.new_initial_state()
    for action in first_actions:
        start.apply_action(action)
    return lambda: bot.mcts_search(start)


def hearts_games(count: str) -> Callable[[], object]:
    """A search cannot start at a chance event, so the cards are dealt beforehand, to be passed to the left."""
    pass_left, deal = 1, random.Random(1).sample(range(52), 52)
    return random_games("hearts", count, [pass_left, *deal])


PEERS: dict[str, Callable[[str], Callable[[], object]]] = {
    "typst": typst_deck,
    "pillow": pillow_photos,
    "othello": partial(random_games, "othello"),
    "hearts": hearts_games,
}

if __name__ == "__main__":
    run = PEERS[sys.argv[1]](sys.argv[2])
    start = time.perf_counter()
    run()
    print(time.perf_counter() - start)
