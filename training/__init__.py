"""Fits the fast planner's heads. `python -m training` does all of it."""
