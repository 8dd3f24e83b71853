"""The question bank: what a question is, how files become questions, and who may see which."""
