"""What the Learn pages teach: lessons, worked examples and exercises, as blocks."""
