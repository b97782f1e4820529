"""Checking the course itself, and packing it for students."""
