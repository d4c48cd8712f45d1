"""A Verdict as terminal text, HTML, JSON or JUnit."""
