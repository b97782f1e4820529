"""The learner's commands in the terminal: one module for each."""
