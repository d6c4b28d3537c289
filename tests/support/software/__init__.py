"""Real wiki, forum and blog programs on loopback, filled with posts whose fields are known."""
