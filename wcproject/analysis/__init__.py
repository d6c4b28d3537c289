"""From text to findings: nouns, their frequencies and trend, and the keyword network."""
