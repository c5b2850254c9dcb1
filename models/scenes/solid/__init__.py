"""A table, its cards and a player's arms in 3D, drawn by OpenGL and developed as a phone would.

Places on the table are in card widths, with y towards the player, as in the flat scenes. Points in space are in
millimetres: x runs to the player's right, y away from them and z up. Angles are in radians, and colours are blue,
green and red. This package needs the `film` extra and Mesa's EGL.
"""
