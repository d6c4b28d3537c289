"""Put an analysis into words and sections, for the HTML report and the web page."""
