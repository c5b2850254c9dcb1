"""All that a session knows at one moment. The session changes it, and the messages and the view are made from it."""
