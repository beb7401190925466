"""Scorecards as text: the printer, the parser, and the reasons for a decision."""
