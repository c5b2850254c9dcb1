"""A FreeCell referee for a webcam. Press H for a hint and Q to quit. Name a video file to watch that instead."""

import sys

import cv2

from freecell_cam import Referee

video = sys.argv[1] if len(sys.argv) > 1 else None
referee, camera = Referee(), cv2.VideoCapture(video or 0)
if not video:  # Many webcams start at 640 × 480, which is too coarse for a whole table.
    camera.set(cv2.CAP_PROP_FRAME_WIDTH, 1920)
    camera.set(cv2.CAP_PROP_FRAME_HEIGHT, 1080)
if not camera.isOpened():
    sys.exit("The camera or the video can't be opened. Plug the camera in, or check the file's name.")

while (frame := camera.read()[1]) is not None:
    for event in referee.see(frame, camera.get(cv2.CAP_PROP_POS_MSEC) / 1000 if video else None):
        print(event)
    cv2.imshow("table", referee.annotate(frame))
    if (key := cv2.waitKey(1)) == ord("q"):
        break
    if key == ord("h"):
        print(referee.hint())
