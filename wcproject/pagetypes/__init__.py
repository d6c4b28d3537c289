"""Decide what kind of page a response is."""
