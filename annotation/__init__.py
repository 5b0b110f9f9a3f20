"""Labels, the labelling queue and training runs."""
