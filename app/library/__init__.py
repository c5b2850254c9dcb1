"""The reader and the referee as Python programs call them: a third front end, beside the window and the page."""
