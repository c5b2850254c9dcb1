"""Checking the pictures that a program passes in."""

import os

import numpy as np

from ..errors import UserError
from ..pictures import MOST_PIXELS, load_with_scale, refuse_sliver

Image = str | os.PathLike[str] | np.ndarray


def pixels_of(image: Image) -> tuple[np.ndarray, float]:
    """Return the picture, and how many of the caller's pixels lie along one of its own."""
    if not isinstance(image, str | os.PathLike):
        return checked_array(image), 1.0
    try:
        return load_with_scale(os.fspath(image))
    except UserError as error:
        raise ValueError(str(error)) from None


def checked_array(array: object) -> np.ndarray:
    """Return the array with its rows laid out as OpenCV wants them. Raise ValueError if it is no colour picture."""
    if array is None:
        raise ValueError(
            "The picture is None, as OpenCV gives when it can't read a file or a camera. Check the source."
        )
    if not isinstance(array, np.ndarray):
        raise ValueError(f"The picture is a {type(array).__name__}. Give a NumPy array of shape (height, width, 3).")
    if not array.size:
        raise ValueError(f"The picture is empty: its shape is {array.shape}. Give one with pixels.")
    if array.ndim == 2 or array.shape[2:] == (1,):
        raise ValueError("The picture is grey, so red cards can't be told from black. Give one with 3 colour channels.")
    if array.shape[2:] != (3,):
        raise ValueError(f"The picture's shape is {array.shape}. Give (height, width, 3), as blue, green and red.")
    if array.dtype != np.uint8:
        kind = f"floating-point ({array.dtype})" if array.dtype.kind == "f" else array.dtype
        raise ValueError(f"The picture holds {kind} values. Give bytes from 0 to 255, of type uint8.")
    height, width = array.shape[:2]
    if width * height > MOST_PIXELS:
        raise ValueError(f"The picture is too large: the limit is {MOST_PIXELS / 1e6:g} megapixels. Scale it down.")
    try:
        refuse_sliver("The picture", width, height)
    except UserError as error:
        raise ValueError(str(error)) from None
    return np.ascontiguousarray(array)
