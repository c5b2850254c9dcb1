"""From pixels to cards: frame → indices → sightings → piles or a table, each with its uncertainty."""
