"""The command line.

`flags` declares each command, and imports nothing heavy, so that `--help` is instant. The module
of the same name in `commands` runs it: `arguments` turns flags into tables and policies, and
`views` and `report` lay out the result.
"""
