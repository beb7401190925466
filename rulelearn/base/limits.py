"""Sizes past which input is refused at once. Each is set well above real use."""

MAX_FILE_BYTES = 16 * 2**30  # a table read whole, after decompression; `predict` streams instead
MAX_COLUMNS = 20_000
MAX_CLASSES = 1_000
MAX_MODEL_BYTES = 256 * 2**20
MAX_MODEL_NESTING = 64  # JSON brackets; no model kind nests with its size
