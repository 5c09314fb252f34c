"""Teaches a small pipeline what a large one knows, from unlabelled reviews."""
