"""Principal component analysis: numbers only."""
