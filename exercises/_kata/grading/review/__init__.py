"""Work out every note, before any output is written: for each row, and for the whole class."""
