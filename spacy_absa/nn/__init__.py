"""The networks, in PyTorch alone. Nothing here knows of spaCy."""
