"""The class at a glance: a page for the browser, and a few lines for the terminal."""
