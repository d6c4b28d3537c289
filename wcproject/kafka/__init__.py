"""Kafka between the URL collector and the downloaders, and on to other systems."""

FORMAT = 1
"""The version of the messages."""
