"""Source in, report out: runs an agent loop against a scripted fake Messages API and grades what it does."""
