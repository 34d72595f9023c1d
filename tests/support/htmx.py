"""What htmx adds to a request, so that a test client gets the part and not the page."""

HTMX = {"HX-Request": "true"}
