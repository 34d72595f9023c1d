"""Why an answer was wrong, as values for the app to word. Nothing here changes a grade."""
