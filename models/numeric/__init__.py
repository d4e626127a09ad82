"""Counting, training and storing, on flat arrays."""
