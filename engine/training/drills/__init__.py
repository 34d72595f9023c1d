"""The drills. Each is one module, named in `registry`, and one template that holds its words."""
