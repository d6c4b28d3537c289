"""Page classification by text and links, and link priorities for focused crawls."""
