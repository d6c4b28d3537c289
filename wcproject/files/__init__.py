"""Read users' text files and tables, and write rows as CSV, XML, JSON Lines or XLSX."""
