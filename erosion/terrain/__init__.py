"""Height maps: generating, reading, writing, and scaling them for a simulation."""
