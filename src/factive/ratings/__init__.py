"""Cleaning, agreement and normalization for any table of participants, items and responses."""
