"""Only `minidom`, for reading and pretty-printing."""
