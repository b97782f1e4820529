"""Write the files in `--out`, from finished rows."""
