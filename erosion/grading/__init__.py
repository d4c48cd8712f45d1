"""Grading a class: finding submissions, marking them in parallel, and reporting."""
