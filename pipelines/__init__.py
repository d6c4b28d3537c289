"""The item pipelines of a job: body text, filters, class, nouns, storage and export."""
