"""The one way to run an answer. Other rooms come in through `queue`."""
