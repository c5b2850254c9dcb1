"""What the front ends draw, as plain values, and how positions and reports become those."""
