"""The REST API under /api/v1/. Each module is a thin caller of the services and selectors that the pages use."""
