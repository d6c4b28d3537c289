"""Files that a post offers for download."""
