"""The runner's own tests. They use a toy course, never a real answer."""
