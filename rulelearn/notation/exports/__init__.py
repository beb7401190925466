"""Rules in other languages. A new export is a module here."""
