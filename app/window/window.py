"""The OpenCV window."""

import os
import subprocess
import sys

import cv2
import numpy as np

from .x11 import tell_window_it_shows

TITLE = "freecell-cam"
FIRST_SIZE = (1280, 720)
SMALLEST = (480, 270)
MAC_SIZE = (1920, 1080)  # OpenCV cannot tell a window's size there, so the system scales a picture of this size
# X11's codes for Backspace, Enter, the keypad's Enter, Escape and the keypad's digits.
KEYSYMS = {0xFF08: "\b", 0xFF0D: "\r", 0xFF8D: "\r", 0xFF1B: "\x1b"} | {0xFFB0 + n: str(n) for n in range(10)}
# A presenter's clicker sends Left, Right, Page Up or Page Down, and a headset Play. They all stand for Space.
CLICKER_KEYS = {
    "linux": (0xFF51, 0xFF53, 0xFF55, 0xFF56, 0xFF14),
    "darwin": (0xF702, 0xF703, 0xF72C, 0xF72D),
    "win32": (0x250000, 0x270000, 0x210000, 0x220000, 0xB30000),
}


def display_fault() -> str:
    """Return why no window can open, if none can."""
    if sys.platform != "linux":
        return ""
    if not os.environ.get("DISPLAY"):
        return "There is no display."
    os.environ["QT_QPA_PLATFORM"] = "xcb"  # the only one in OpenCV's wheels, under Wayland too
    # Qt aborts the process when it cannot start, so another process goes first.
    probe = subprocess.run([sys.executable, "-P", "-c", "import cv2; cv2.namedWindow('probe')"], capture_output=True)
    return "No window can open on this display (is it running, and is libsm6 installed?)." if probe.returncode else ""


class Window:
    def __init__(self) -> None:
        os.environ.pop("QT_QPA_FONTDIR", None)  # the wheel points it at a folder that it lacks
        cv2.namedWindow(TITLE, cv2.WINDOW_NORMAL | cv2.WINDOW_FREERATIO | cv2.WINDOW_GUI_NORMAL)
        cv2.imshow(TITLE, np.zeros((*FIRST_SIZE[::-1], 3), np.uint8))
        cv2.resizeWindow(TITLE, *FIRST_SIZE)
        if sys.platform == "linux":
            cv2.waitKey(30)
            tell_window_it_shows(TITLE)
        cv2.setMouseCallback(TITLE, self._on_mouse)
        self.clicks: list[tuple[int, int]] = []
        self.closed = False
        self._was_there = self._full = False

    @property
    def size(self) -> tuple[int, int]:
        """Drawing at just this size keeps the text crisp."""
        if sys.platform == "darwin":
            return MAC_SIZE
        try:
            _, _, width, height = cv2.getWindowImageRect(TITLE)
        except cv2.error:
            return FIRST_SIZE
        return (max(width, SMALLEST[0]), max(height, SMALLEST[1])) if width > 0 else FIRST_SIZE

    def show(self, pixels: np.ndarray) -> str:
        """Show the picture, and return the key that was pressed, if any."""
        cv2.imshow(TITLE, pixels)
        # `waitKey` would cut an arrow key's code down to a letter's. Some back ends put modifiers above 16 bits.
        whole_code = cv2.waitKeyEx(1)
        code = whole_code & 0xFFFF
        self._check_closed()
        if {code, whole_code} & set(CLICKER_KEYS.get(sys.platform, ())):
            return " "
        return KEYSYMS.get(code, chr(code).lower() if 0 < code < 128 else "")

    def toggle_full_screen(self) -> None:
        self._full = not self._full
        cv2.setWindowProperty(
            TITLE, cv2.WND_PROP_FULLSCREEN, cv2.WINDOW_FULLSCREEN if self._full else cv2.WINDOW_NORMAL
        )

    def close(self) -> None:
        cv2.destroyAllWindows()

    def _check_closed(self) -> None:
        try:
            visibility = cv2.getWindowProperty(TITLE, cv2.WND_PROP_VISIBLE)
        except cv2.error:
            visibility = -1
        # On macOS a minimised window is invisible too, and only one that is gone gives a negative answer.
        there = visibility >= (0 if sys.platform == "darwin" else 1)
        # Some back ends never call a window visible, so only a change counts.
        self.closed = self._was_there and not there
        self._was_there |= there

    def _on_mouse(self, event: int, x: int, y: int, *_: object) -> None:
        if event == cv2.EVENT_LBUTTONDOWN:
            self.clicks.append((x, y))
