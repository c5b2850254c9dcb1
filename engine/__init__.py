"""The game of FreeCell: cards, positions, rules and a solver. It knows no pixels."""
