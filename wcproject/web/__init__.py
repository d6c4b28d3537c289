"""The browser interface: a thin layer over the store and the commands."""
