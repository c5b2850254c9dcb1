"""Filming scripts in 3D. Only `films`, which keeps them on disk, works without the `film` extra."""
