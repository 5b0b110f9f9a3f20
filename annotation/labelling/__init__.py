"""Getting labels: the queue, seeds, files, and managers' decisions."""
