"""Posts that arrive by themselves. A kind of source is one module in `kinds`, and one line in `models.Kind`."""
