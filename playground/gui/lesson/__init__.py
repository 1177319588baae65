"""A lesson's words and questions, its builder and its homework."""
