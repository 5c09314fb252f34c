"""Reads labelled texts from the formats of benchmarks, tools and users."""
