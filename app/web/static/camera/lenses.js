// Which of this device's cameras is opened, and how. A browser names them only once one has been allowed.

/** The most frames a second that are ever sent. The referee looks no more often, and a phone stays cooler. */
export const FRAME_RATE = 15;
// A phone's sensor is 4:3, and 16:9 is a crop of it. `resizeMode` keeps a wide webcam from being cropped to 4:3.
const PICTURE = {
  width: { ideal: 1920 },
  height: { ideal: 1440 },
  frameRate: { ideal: FRAME_RATE },
  resizeMode: { ideal: "none" },
};
const ANDROID_NUMBER = /^camera2? (\d+),/i; // as in "camera2 0, facing back"

export async function cameras() {
  const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
  return devices.filter((device) => device.kind === "videoinput" && device.label);
}

/** Keeps a choice by its label, since some browsers give new ids at each load. @param {string} label */
export function rememberCamera(label) {
  localStorage.setItem("camera", label);
}

/** Returns the camera that was chosen, or else the main rear one, if either is known. @param {MediaDeviceInfo[]} all */
export function preferred(all) {
  const chosen = localStorage.getItem("camera"); // the first releases stored an id
  return all.find(({ label, deviceId }) => chosen === label || chosen === deviceId) ?? mainLens(all);
}

/** Returns the label of the camera after that one. A phone's front camera faces the ceiling. @param {string} label */
export async function cameraAfter(label) {
  const all = await cameras();
  const hasRear = all.some((camera) => faces(camera, "environment"));
  const labels = all.filter((camera) => !(hasRear && faces(camera, "user"))).map((camera) => camera.label);
  const next = labels[(labels.indexOf(label) + 1) % labels.length];
  if (!next || next === label) throw new Error("This device has no other camera that can see the table.");
  return next;
}

/** Opens the preferred camera. If the cameras have no names yet, any rear one is opened first to learn them. */
export async function openCamera() {
  const known = preferred(await cameras());
  if (known) return open(known);
  const first = await open();
  const wanted = preferred(await cameras());
  if (!wanted || wanted.label === first.getVideoTracks()[0].label) return first;
  release(first); // a phone cannot open two at once
  return open(wanted).catch(() => open());
}

/** @param {MediaStream} stream */
export function release(stream) {
  for (const track of stream.getTracks()) track.stop();
}

/** @param {MediaDeviceInfo} [camera] */
function open(camera) {
  const which = camera ? { deviceId: { exact: camera.deviceId } } : { facingMode: "environment" };
  return navigator.mediaDevices.getUserMedia({ video: { ...PICTURE, ...which } });
}

/**
 * Returns the main rear lens; `environment` alone often gives the ultra-wide. Android numbers the main one lowest.
 * In any language, an iPhone's has the shortest name: "Back Camera" beside "Back Ultra Wide Camera".
 * @param {MediaDeviceInfo[]} all
 * @returns {MediaDeviceInfo | undefined}
 */
function mainLens(all) {
  const rank = (/** @type {MediaDeviceInfo} */ { label }) => Number(ANDROID_NUMBER.exec(label)?.[1] ?? label.length);
  return all.filter((camera) => faces(camera, "environment")).sort((one, other) => rank(one) - rank(other))[0];
}

/** @param {MediaDeviceInfo} camera @param {"environment" | "user"} side */
function faces(camera, side) {
  const sides = /** @type {Partial<InputDeviceInfo>} */ (camera).getCapabilities?.().facingMode;
  if (sides?.length) return sides.includes(side);
  return (side === "user" ? /\bfront\b/i : /\b(back|rear)\b/i).test(camera.label);
}
