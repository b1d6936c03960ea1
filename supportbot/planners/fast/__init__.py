"""The fast planner: small learnt heads read a turn into acts and spans. Start with `planner.py`."""
