"""The office's own institution, keywords and staff, and the posts and events that match them."""
