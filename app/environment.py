"""The environment for the programs that this one starts."""

import os
from pathlib import PurePath

SET_BY_OPENCV = ("QT_QPA_PLATFORM_PLUGIN_PATH", "QT_QPA_FONTDIR", "LD_LIBRARY_PATH")


def child_environment() -> dict[str, str]:
    """Return this program's environment without the folders that importing OpenCV has added to it.

    A program that uses the system's Qt, as KDE's opener does, aborts when it is led to OpenCV's plugins.
    """
    environment = dict(os.environ)
    for name in SET_BY_OPENCV:
        folders = environment.pop(name, "").split(os.pathsep)
        if kept := [folder for folder in folders if folder and "cv2" not in PurePath(folder).parts]:
            environment[name] = os.pathsep.join(kept)
    return environment
