"""Aspect-based sentiment analysis as trainable spaCy components."""

from .loading import load

__all__ = ["load"]
