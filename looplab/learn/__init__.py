"""Lessons: one for each skill."""
