"""Training and export with Ultralytics. This is the only part of the project that imports torch."""

import os

# Ultralytics reads these when it is imported, and takes only these spellings.
os.environ["YOLO_OFFLINE"] = "true"
os.environ["YOLO_AUTOINSTALL"] = "false"
