"""Thin callers of `labelling` and `training`."""
