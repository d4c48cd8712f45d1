"""One model a chapter: its laws in numpy, its schedule and its ledger."""
