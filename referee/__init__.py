"""Following a game: observations → spots → a guess at the table → an explanation → events. No pixels here."""
