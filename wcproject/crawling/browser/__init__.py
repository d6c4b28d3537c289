"""Connect the browser to a running crawl: script links, rendering and the network."""
