"""Criticize: the rows that a bias is learned on, and those that it is judged on."""
