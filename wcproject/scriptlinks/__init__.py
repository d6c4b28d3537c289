"""Links that work by script: finding them, running them without a network, and judging them."""
