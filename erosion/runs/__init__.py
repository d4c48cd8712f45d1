"""Runs with no window: what to run, and the folder that one leaves."""
