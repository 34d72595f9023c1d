"""What has happened: answers, shoes, drills, lessons, tests and Lab runs."""
