"""The class list, who on it sent each submission, and whom each of the teacher's lines is for."""
