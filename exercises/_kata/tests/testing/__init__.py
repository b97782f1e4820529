"""Tests of the helpers that exercise tests import."""
