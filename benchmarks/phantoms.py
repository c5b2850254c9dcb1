"""Count the cards that `scan` reports in rendered pictures that have none: boards, print, plants and heaps of things.

python -m benchmarks.phantoms [--pictures 300]
"""

import argparse
from concurrent.futures import ProcessPoolExecutor

import cv2

from freecell_cam.vision.photo import scan_photo
from simulation.stills import cardless_picture


def phantoms(seed: int) -> int:
    cv2.setNumThreads(1)
    return sum(map(len, scan_photo(cardless_picture(seed))))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=int, default=300)
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        counts = list(pool.map(phantoms, range(options.pictures)))
    print(f"{sum(map(bool, counts))} of {len(counts)} pictures show phantoms, {sum(counts)} in all")
