"""A study's folder: its spec, items and lists, and what is collected or simulated for it."""
