"""The learner's commands. Each prints its report and returns an exit status."""
