"""Whether new rows are like a model's training rows. It needs no labels."""
