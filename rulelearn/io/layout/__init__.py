"""Where the table is on the page: its header, and the rows that are not cases."""
