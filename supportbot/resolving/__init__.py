"""Match the customer's spans against the shop's data. The answer is one, several or none. Start with `resolver.py`."""
