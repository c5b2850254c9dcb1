"""Pictures from browsers, within their limits, and pictures for them. None touches the disk."""

import asyncio
from dataclasses import dataclass
from io import BytesIO

import cv2
import numpy as np
from aiohttp import web
from PIL.JpegImagePlugin import JpegImageFile

FRAME_BYTES = 4_000_000
FRAME_PIXELS = 9_000_000  # 4K fits
FRAME_SIDES = range(64, 4097)  # pixels
PHOTO_BYTES = 100_000_000  # a phone's JPEG of 200 megapixels fits
UPLOAD_SECONDS = 60.0
SHOWN_SIDE = 2000  # pixels; a larger picture is reduced for the screens
SHOWN_QUALITY = 80


@dataclass(frozen=True)
class Picture:
    jpeg: bytes
    width: int  # of the frame that it shows, to which a view's homography refers

    @classmethod
    def of(cls, pixels: np.ndarray) -> "Picture":
        scale = SHOWN_SIDE / max(pixels.shape)
        shown = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) if scale < 1 else pixels
        return cls(cv2.imencode(".jpg", shown, (cv2.IMWRITE_JPEG_QUALITY, SHOWN_QUALITY))[1].tobytes(), pixels.shape[1])

    def response(self) -> web.Response:
        return web.Response(body=self.jpeg, content_type="image/jpeg", headers={"Frame-Width": str(self.width)})


async def body_of(request: web.Request, most: int, noun: str) -> bytes:
    """Return the request's body. One that is too long is refused by its header, before any of it is read."""
    if request.content_length is None:
        raise web.HTTPLengthRequired(text=f"Say how long the {noun} is.")
    if request.content_length > most:
        text = f"That {noun} is over the limit of {most / 1e6:g} MB. Send a smaller one."
        raise web.HTTPRequestEntityTooLarge(most, request.content_length, text=text)
    try:
        return await asyncio.wait_for(request.content.read(), UPLOAD_SECONDS)
    except (TimeoutError, web.RequestPayloadError):
        raise web.HTTPRequestTimeout(text=f"The {noun} did not all arrive. Check the network.") from None


def decode_frame(jpeg: bytes) -> np.ndarray:
    """Return the frame's pixels. Its size is checked from its header, before any pixel is decoded."""
    damaged = web.HTTPBadRequest(text="That frame is no whole JPEG picture.")
    try:
        width, height = JpegImageFile(BytesIO(jpeg)).size
    except (OSError, ValueError, SyntaxError):
        raise damaged from None
    if width * height > FRAME_PIXELS or width not in FRAME_SIDES or height not in FRAME_SIDES:
        limits = f"{FRAME_SIDES[0]} to {FRAME_SIDES[-1]} pixels a side and {FRAME_PIXELS / 1e6:g} megapixels"
        raise web.HTTPUnprocessableEntity(text=f"A frame of {width} × {height} is outside the limits: {limits}.")
    pixels = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    if pixels is None:
        raise damaged
    return pixels
