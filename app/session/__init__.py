"""One sitting at the table: frames and commands in, views out."""
