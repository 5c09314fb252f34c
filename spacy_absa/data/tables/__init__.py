"""Streams the rows of a user's file, whatever its format and encoding."""
