"""Play a tournament: its tables and files, its kept results, and the processes that work on it."""
