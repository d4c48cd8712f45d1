"""Drawing a model: as a landscape in a window, or as pictures with no display."""
