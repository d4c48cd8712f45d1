"""Chapters and their tasks: what is asked, on which scenes, and what must hold."""
