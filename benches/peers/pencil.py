"""Prints the CPU seconds that puzzlekit takes, on one thread, to its first solution of each case.

    pencil.py GENRE SECONDS CASE...

It prints nothing for a genre that puzzlekit has no solver for.
A case that it does not finish counts as SECONDS.
"""

import contextlib
import sys
import time
from pathlib import Path

import puzzlekit

SOLVERS = {
    "killer-sudoku": "killer_sudoku",
    "skyscrapers": "skyscraper",
    "star-battle": "starbattle",
    "tents": "tent",
    "heyawake": "heyawake",
    "hitori": "hitori",
    "kakuro": "kakuro",
    "masyu": "masyu",
    "nonogram": "nonogram",
    "nurikabe": "nurikabe",
    "shikaku": "shikaku",
    "slitherlink": "slitherlink",
    "sudoku": "sudoku",
    "yajilin": "yajilin",
}


def seconds(genre: str, limit: float, case: str) -> float:
    text = Path(case).read_text()
    if genre == "sudoku":
        size = len(text.strip().splitlines())
        text = f"{size} {size}\n" + text.replace(".", "-")
    started = time.process_time()
    with contextlib.redirect_stdout(sys.stderr):
        puzzlekit.solve(text, SOLVERS[genre], {"time_limit_sec": limit, "num_search_workers": 1})
    return min(limit, time.process_time() - started)


if __name__ == "__main__":
    genre, limit, *cases = sys.argv[1:]
    if genre in SOLVERS:
        print(sum(seconds(genre, float(limit), case) for case in cases))
