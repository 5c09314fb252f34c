"""Aspect-based sentiment analysis as trainable spaCy components."""

from .analysis.frames import analyze
from .loading import load

__all__ = ["analyze", "load"]
