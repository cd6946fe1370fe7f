"""A photographer's own work over time: History, Progress and retakes."""
