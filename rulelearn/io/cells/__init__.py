"""What the text of a cell means: numbers, dates, spellings and gaps."""
