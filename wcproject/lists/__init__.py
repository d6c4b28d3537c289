"""Read a list page: its rows, the link of each row, and its pager."""
