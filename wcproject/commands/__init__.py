"""The subcommands. `scrapy X` and the overview import them all, so heavy imports wait for use."""
