"""What a click, a command or an answer means, with no Qt. A front only turns its events into calls."""
