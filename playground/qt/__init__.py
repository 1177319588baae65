"""The figure on Qt: its Surface, its type and its kept layers, and the application that they need."""
