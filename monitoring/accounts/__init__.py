"""Users, roles and who may open which page."""
