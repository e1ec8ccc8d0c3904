"""What the components are used for."""
