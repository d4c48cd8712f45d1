"""From a learner's file to a Verdict. Their code runs in a worker; this process holds the reference."""
