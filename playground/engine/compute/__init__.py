"""The compute thread, its rules, and the runs that it keeps."""
