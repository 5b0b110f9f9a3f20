"""Text analysis for research-integrity monitoring. Knows nothing of Django."""
