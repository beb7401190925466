"""Rules as text: the printer, the parser, and exports to other languages."""
