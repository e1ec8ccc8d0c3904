"""Ways to judge an analysis."""
