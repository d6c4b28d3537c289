"""The old name of `Library.from_settings`."""

from wcproject.wrappers.library import Library

library_for = Library.from_settings
