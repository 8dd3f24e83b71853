"""Classes and assignments, and the pages on which learners join and work on them."""
