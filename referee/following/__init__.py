"""Following play: what has happened since the table was last at rest."""
