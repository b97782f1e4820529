"""Tests of `running`."""
