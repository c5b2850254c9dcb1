"""Opening a camera that is on the network. Only its host is ever shown: the rest may hold a password."""

import base64
import http.client
import re
import urllib.error
import urllib.parse
import urllib.request

import cv2

from ..errors import UserError
from ..video_backend import video_backend
from .live_source import STREAM_TIMEOUT, LiveSource
from .video_file import VideoFile

_WITHOUT_SCHEME = re.compile(r"[^\\]*:[^\\]*@|[\w.-]+:\d+(/|$)|\d+(\.\d+){3}(/|$)|(https?|rtsp)\W", re.IGNORECASE)


def lacks_its_scheme(name: str) -> bool:
    return bool(_WITHOUT_SCHEME.match(name))


def open_stream(url: str) -> VideoFile | LiveSource:
    address = url.partition("://")[2]
    name = "the stream" if "@" in address else f"the stream at {re.split('[/?#]', address)[0]}"

    def reopen() -> cv2.VideoCapture | None:
        timeouts = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, STREAM_TIMEOUT, cv2.CAP_PROP_READ_TIMEOUT_MSEC, STREAM_TIMEOUT]
        capture = cv2.VideoCapture(url, video_backend(), timeouts if video_backend() == cv2.CAP_FFMPEG else [])
        return capture if capture.isOpened() else None

    if not (capture := reopen()):
        raise UserError(f"I can't open {name}. {_remedy(url)}")
    if 1 < capture.get(cv2.CAP_PROP_FRAME_COUNT) < 1e9:
        return VideoFile(name, capture)
    return LiveSource(name, reopen, capture)


def _remedy(url: str) -> str:
    """OpenCV does not say why it failed, so the server is asked once more."""
    status, kind = _http_status(url)
    if status in (401, 403):
        return "It wants the right name and password. They go before the host, with a colon between and @ after."
    if status == 404:
        return "The camera answers, but has nothing at that address. Its video's address often ends in /video."
    if status == 200 and "html" in kind:
        return "That address gives a web page, not a video. Give the video's own address, which often ends in /video."
    if video_backend() != cv2.CAP_FFMPEG:
        return "This OpenCV has no FFmpeg, which most streams need. For a phone, use 'web --phone'."
    return "Check the address, the password and that it is running."


def _http_status(url: str) -> tuple[int, str]:
    """Return the HTTP status and the content type. The status is 0 if no HTTP server answers."""
    try:
        parts = urllib.parse.urlsplit(url)
        if parts.scheme not in ("http", "https"):
            return 0, ""
        login, _, host = parts.netloc.rpartition("@")
        request = urllib.request.Request(parts._replace(netloc=host).geturl())
        if login:
            secret = base64.b64encode(urllib.parse.unquote_to_bytes(login)).decode()
            request.add_unredirected_header("Authorization", f"Basic {secret}")
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))  # a proxy must not see the password
        with direct.open(request, timeout=STREAM_TIMEOUT / 2000) as answer:
            return answer.status, answer.headers.get_content_type()
    except urllib.error.HTTPError as error:
        return error.code, ""
    except (OSError, ValueError, http.client.HTTPException):
        return 0, ""
