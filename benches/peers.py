"""The peers' side of the benchmark. Each runs in a process of its own, and prints the seconds that its work took.

Starting Python and loading the peer are not counted.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path


def typst_deck(folder: str) -> Callable[[], object]:
    import typst

    found = subprocess.run(["fc-match", "--format=%{file}", "DejaVu Sans"], capture_output=True, text=True, check=True)
    fonts, source = [str(Path(found.stdout).parent)], Path(folder, "cards")
    return lambda: typst.compile(f"{source}.typ", output=f"{source}.pdf", font_paths=fonts, ignore_system_fonts=True)


def openspiel_games(count: str) -> Callable[[], object]:
    """A search of one simulation rates the first position by `count` random games, without leaving C++."""
    import pyspiel

    othello = pyspiel.load_game("othello")
    rollouts = pyspiel.RandomRolloutEvaluator(n_rollouts=int(count), seed=1)
    bot = pyspiel.MCTSBot(
        othello, rollouts, uct_c=2.0, max_simulations=1, max_memory_mb=1000, solve=False, seed=1, verbose=False
    )
    return lambda: bot.mcts_search(othello.new_initial_state())


if __name__ == "__main__":
    run = {"typst": typst_deck, "openspiel": openspiel_games}[sys.argv[1]](sys.argv[2])
    start = time.perf_counter()
    run()
    print(time.perf_counter() - start)
