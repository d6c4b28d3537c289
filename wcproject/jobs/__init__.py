"""Launch a job, report on it, export it, and extract its text again."""
