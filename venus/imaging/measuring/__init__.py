"""The arithmetic behind `venus.imaging.measurements`: one module for each of its parts."""
