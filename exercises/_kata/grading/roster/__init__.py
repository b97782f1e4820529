"""The class list, who on it sent each submission, and the teacher's adjustments."""
