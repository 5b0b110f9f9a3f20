"""What every other app stands on: locks, bulk writes, stored preferences and the base of all commands."""
