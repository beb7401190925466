"""One module for each command, with a `run(flags)`. It is imported when the command is run."""
