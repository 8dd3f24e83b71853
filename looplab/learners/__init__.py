"""Anonymous learners: who is asking, and their right to carry, download and delete what is stored."""
