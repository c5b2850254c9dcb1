"""From pixels to cards: frame → indices → detections → piles or a table, each with its uncertainty."""
