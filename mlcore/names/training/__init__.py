"""Training of the tagger. Nothing here is imported when names are found."""
