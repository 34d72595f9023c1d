"""Studies, as the terminal and the Lab present them."""
