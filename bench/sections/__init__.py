"""Each module has a run() that fills one table. Its docstring's first line is the title."""
