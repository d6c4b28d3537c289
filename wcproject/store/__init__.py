"""The database of jobs, requests, original pages, templates and documents."""
