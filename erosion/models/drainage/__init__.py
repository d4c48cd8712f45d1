"""Where water runs on any terrain, in a number of passes that grows like the square of log n."""
