"""`erosion bench`: every figure in docs/performance.md, measured in one run."""
