"""Datasets: the corpora that can be named, and their splits."""
