"""Seeded sites that move, fail and lie, crawled by the real spiders to test "Complete"."""
