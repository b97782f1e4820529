"""The one way to run an answer. Other packages come in through `queue`."""
