"""What `spacy train` needs: reader, batcher, optimiser, logger and scorers."""
