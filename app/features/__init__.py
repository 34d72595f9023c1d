"""One package for each part of the product, with its routes, views, commands and words."""
