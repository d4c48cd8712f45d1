"""Rain runs downhill, cuts where it is fast and drops its load where it is slow."""
