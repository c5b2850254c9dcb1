"""Rendered deals under low cameras, in tight columns and in a strange lettering, from decks kept out of training.

python -m benchmarks.decks [--decks 12]
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator

from freecell_cam.referee.photo import PhotoTable
from freecell_cam.vision.reader.memory import DeckMemory
from simulation.deals import GREEK, Scene, deck_of

FIRST_SEED = 100
FULL, SMALL = (1920, 1080), (1280, 720)
TIGHT = 0.26  # card widths
CORRECTIONS = 5


def trials(seed: int) -> Iterator[tuple[str, Scene, DeckMemory | None]]:
    deck, greek = deck_of(seed=seed), deck_of(GREEK, seed=seed)
    for size, tilts in ((FULL, (55, 60, 65)), (SMALL, (45, 55))):
        for tilt in tilts:
            yield f"{size[1]}p, tilted by {tilt}°", Scene(deck, tilt, deal=seed, size=size), None
    if deck.rank_boxes[7, 1] + deck.rank_boxes[7, 3] / 2 <= TIGHT:  # its ranks still show
        yield f"a step of {TIGHT}", Scene(deck, step=TIGHT, deal=seed, size=FULL), None
    first = Scene(greek, deal=seed, size=FULL)
    memory = first.taught(CORRECTIONS)
    yield f"Greek, after at most {CORRECTIONS} corrections", first, memory
    yield "Greek, dealt anew", Scene(greek, 30, deal=seed + 1000, size=FULL), DeckMemory(memory.templates)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decks", type=int, default=12)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for seed in range(FIRST_SEED, FIRST_SEED + parser.parse_args().decks):
        for name, scene, memory in trials(seed):
            position = PhotoTable(scene.image, memory=memory).position
            counts[name]["exact" if position == scene.position else "wrong" if position else "refused"] += 1
    for name, count in counts.items():
        print(f"{name}: {count['exact']} of {count.total()} exact, {count['wrong']} wrong")
