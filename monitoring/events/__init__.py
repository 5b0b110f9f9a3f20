"""Events: flagged posts grouped by case, and what managers decide about them."""
