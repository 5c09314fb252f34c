"""How a review is read: its markup, sentences, headings and emoji."""
