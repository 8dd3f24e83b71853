"""Exercises: build a loop in steps, or repair one."""
