"""The pipeline components, one to a module."""
