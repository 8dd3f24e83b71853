"""The learner's pages. Importing each module adds its routes to the blueprint."""

from looplab.classes.pages import assignments, blueprint, joining, own_data, reporting

__all__ = ["assignments", "blueprint", "joining", "own_data", "reporting"]
