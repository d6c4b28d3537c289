"""Text analysis: noun extraction, term frequencies, trends and the keyword network."""
