"""Aspect-based sentiment analysis as trainable spaCy components."""
