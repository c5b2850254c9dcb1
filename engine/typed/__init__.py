"""Boards as people type them: words, then lines, then whether those are rows or columns, then the board."""
