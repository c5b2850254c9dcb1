"""The web page, a front end to the session. Its own files are in `static/`."""
