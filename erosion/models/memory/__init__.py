"""Walkers in a world that can be repeated and questioned. After the same tutorial as the spring."""
