"""Read rendered FreeCell tables, made from decks and fonts that training never sees.

python -m benchmarks.tables [--tables 500] [--layout any] [--size 1080p|720p|small-ranks] [--mishaps] [--misses DIR]
"""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import cv2
from tqdm import tqdm

from freecell_cam.app.pictures import save_picture
from freecell_cam.referee.photo import PhotoTable
from simulation.layouts import LAYOUTS
from simulation.marking import same_table
from simulation.mishaps import MISHAPS, WITHOUT_A_BOARD
from simulation.stills import described_table

SIZES = {"1080p": (1920, 1080), "720p": (1280, 720)}
SMALL_RANKS = "small-ranks"  # pictures of whatever size makes the ranks 8 to 10 pixels high


def outcome(name: str, layout: str, has_mishap: bool, misses: Path | None, seed: int) -> str:
    cv2.setNumThreads(1)
    size, rank_height = (SIZES["1080p"], 8 + seed % 21 / 10) if name == SMALL_RANKS else (SIZES[name], None)
    mishap = list(MISHAPS)[seed % len(MISHAPS)] if has_mishap else ""
    image, position, description = described_table(seed, size, layout, rank_height, mishap)
    reading = PhotoTable(image)
    if reading.position and same_table(reading.position, position) and mishap not in WITHOUT_A_BOARD:
        return "exact"
    print(
        f"{name} table {seed} ({description}):", reading.problems[0].text if reading.problems else "WRONG", flush=True
    )
    if misses:
        save_picture(misses / f"{name}-{seed}.png", image)
        (misses / f"{name}-{seed}.txt").write_text(str(position))
    return "wrong" if reading.position else "refused"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=500)
    parser.add_argument("--first", type=int, default=50_000, help="the first seed; tune on lower ones")
    parser.add_argument("--layout", choices=["any", "top", *LAYOUTS], default="any", help="where the eight places lie")
    parser.add_argument("--size", choices=[*SIZES, SMALL_RANKS], help="1080p and 720p, if not given")
    parser.add_argument("--mishaps", action="store_true", help="let something be amiss on each table")
    parser.add_argument("--misses", type=Path, help="a folder for the pictures that were not read exactly")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.tables)
    with ProcessPoolExecutor(options.jobs) as pool:
        for name in [options.size] if options.size else SIZES:
            count = Counter(
                tqdm(
                    pool.map(partial(outcome, name, options.layout, options.mishaps, options.misses), seeds),
                    name,
                    len(seeds),
                    disable=None,
                )
            )
            print(f"{name}: {count['exact']} of {len(seeds)} exact, {count['refused']} refused, {count['wrong']} wrong")
