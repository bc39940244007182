"""Readers that turn other people's files into the judgments table."""
