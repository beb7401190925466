"""One module per suite. Each has its `SETS`, its `PEERS`, and `run`, which returns Markdown."""
