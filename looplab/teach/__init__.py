"""The instructor's side: accounts, running classes, and what a class misunderstands."""
