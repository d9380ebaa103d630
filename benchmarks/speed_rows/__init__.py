"""The rows of `speed.py`. They import the standard library alone, and leave NumPy and the peers to other processes."""
