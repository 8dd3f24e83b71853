"""Studying the question bank: practice, the mock exam, spaced review and progress."""
