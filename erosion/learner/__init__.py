"""A learner's workspace, their progress, and the loop that checks on every save."""
