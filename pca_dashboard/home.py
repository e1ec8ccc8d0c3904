"""The folder that holds app.py, pages/ and data/. The wheel moves this file one level down, so the line holds there."""

from pathlib import Path

HOME = Path(__file__).resolve().parents[1]
