"""Thinc architectures: the encoder path and the wrappers around `nn`."""
