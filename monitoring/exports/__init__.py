"""Posts and tables as files that open properly in Excel and read back unchanged."""
