"""`--report`: one self-contained HTML file, written for a reader who was not at the keyboard."""
