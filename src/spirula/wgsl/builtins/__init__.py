"""The builtin functions: `table` has a row for each, and the rest expands those rows."""
