"""A campaign's results: reading them, their statistics, the CSV and the report."""
