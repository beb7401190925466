"""One module for each file format, which reads a source into a `RawTable`.

To add a format, write its module here and give it a row in `detection.FORMATS`.
"""
