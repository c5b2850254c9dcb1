"""One picture to the corner indices in it, each with its reading."""
