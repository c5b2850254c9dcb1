"""The OpenCV window, a front end to the session."""
