"""Sort a download into submissions, and choose each one's answers. No file is ever run."""
