"""Rendered sample pictures and games."""

from pathlib import Path

DEMO = Path(__file__).with_name("demo.mp4")
