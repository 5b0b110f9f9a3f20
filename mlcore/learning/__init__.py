"""Learning from an office's labels: what to show an annotator next, and a correction to the starter."""
