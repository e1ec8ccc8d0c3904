"""Files to take away, rendered from the same blocks as the screen."""
