"""Marks a class's answers: their files, the roster, the teacher's own marks, and the spreadsheet."""
