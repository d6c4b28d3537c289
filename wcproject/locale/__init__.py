"""The catalogue of reasons and messages, as TOML files. `wcproject.reasons` loads them all."""
