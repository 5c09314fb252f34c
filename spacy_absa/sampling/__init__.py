"""Choose sentences for a person to check, and write them with their labels."""
