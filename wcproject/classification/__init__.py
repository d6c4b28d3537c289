"""Topics: the hybrid classifier, and the steering of a focused crawl."""
