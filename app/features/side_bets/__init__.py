"""Side bets: their page, command and JSON, and the Lab's page on counting them."""
