"""Fill `supervision.Detections` from `scan`, and draw them. It needs `pip install supervision`.

Usage: python supervision_detections.py PHOTO OUTPUT.jpg
"""

import sys

import cv2
import numpy as np
import supervision as sv

from freecell_cam import scan


def detections_in(image: np.ndarray) -> sv.Detections:
    """Return a detection for each card, with its name, and with its corners as an oriented box."""
    cards = [card for pile in scan(image) for card in pile]
    corners = np.array([card.corners for card in cards], float).reshape(-1, 4, 2)
    return sv.Detections(
        xyxy=np.hstack([corners.min(axis=1), corners.max(axis=1)]),
        confidence=np.array([card.confidence for card in cards]),
        # The four suits are the classes, and a fifth is for cards whose suit is covered.
        class_id=np.array([4 if card.card is None else card.card.suit for card in cards], int),
        data={"class_name": np.array([card.name for card in cards]), "xyxyxyxy": corners},
    )


if __name__ == "__main__":
    if len(sys.argv) != 3 or (photo := cv2.imread(sys.argv[1])) is None:
        sys.exit("Name a photo that can be read, and then the picture to write.")
    detections = detections_in(photo)
    drawn = sv.OrientedBoxAnnotator().annotate(photo.astype(np.uint8), detections)
    cv2.imwrite(sys.argv[2], sv.LabelAnnotator(text_padding=3).annotate(drawn, detections))
    print(f"{len(detections)} cards:", *detections.data["class_name"])
