"""Training the starter. Nothing here is imported when scoring."""
