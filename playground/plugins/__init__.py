"""The user's own code: plug-in files, editable copies, exercises and estimators."""
