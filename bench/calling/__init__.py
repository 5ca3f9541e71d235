"""The parts of `drivers.py`."""
