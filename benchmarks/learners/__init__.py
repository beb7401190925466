"""One module per learner. Each function takes a `Fold` and options, and returns an `Answer`."""
