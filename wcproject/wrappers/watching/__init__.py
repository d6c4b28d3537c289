"""Watch pages, and send alerts when their records change."""
