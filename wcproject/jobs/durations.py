"""Put a forecast length of time into words."""

from wcproject.reasons import Reason


def duration(seconds: float) -> Reason:
    """Return a length of time in words, no more exactly than a forecast deserves."""
    if seconds < 55:
        return Reason("seconds", count=max(round(seconds / 5), 1) * 5)
    if seconds < 90 * 60:
        return Reason("minutes", count=round(seconds / 60))
    if seconds < 48 * 3600:
        return Reason("hours", count=round(seconds / 3600, 1 if seconds < 10 * 3600 else None))
    return Reason("days", count=round(seconds / 86400, 1))
