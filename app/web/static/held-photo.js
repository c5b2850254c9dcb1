// The player's photo. The server holds it with its corrections, and the browser remembers how far the player has got.

import { pictureIn, Refusal, request } from "./server.js";
import { upload } from "./upload.js";

/** @import {PhotoView} from "./types.js" */
/**
 * @typedef {{name: string, agreed: string[], steps: Record<string, number>, savedAt?: number, solved?: Bookmark}} Bookmark
 *   `agreed` lists the boards that the player has checked, and `steps` gives the move reached on each board.
 *   `solved` is that of the last photo before this one whose solution was shown.
 * @typedef {{answer: PhotoView, bitmap: ImageBitmap, width: number, bookmark: Bookmark}} Photo
 */

const PATIENCE = 60_000; // milliseconds for an answer, which may need a long search
const RECENT = 3_600_000; // milliseconds after which the player no longer expects a photo to be there
const STORED_AS = "photo-1"; // the number is the version of the bookmark's format

/** @type {Photo | null} */
let photo = null;
/** @type {{share: number, cancel: AbortController} | null} */
let sending = null;

export const heldPhoto = () => photo;
/** Returns how much of a new photo has been sent, from 0 to 1, or null if none is on its way. */
export const shareSent = () => sending?.share ?? null;
export const hasPhoto = () => Boolean(photo || sending || storedBookmark());
/** @param {Bookmark} bookmark */
export const wasSolved = ({ steps }) => Object.keys(steps).length > 0;

/**
 * Sends a new photo, in place of any that is on its way. The last one is kept unless cards are found in this one.
 * @param {File} file
 * @param {() => void} onProgress
 */
export async function sendPhoto(file, onProgress) {
  cancelSending();
  const mine = { share: 0, cancel: new AbortController() };
  sending = mine;
  onProgress();
  try {
    const answer = await upload(file, mine.cancel.signal, (share) => {
      mine.share = share;
      onProgress();
    });
    const { banner, counted } = answer.view;
    if (!counted && (photo || storedBookmark())) throw new Error(`${banner.text} ${banner.detail}`);
    const picture = await pictureOf(answer.name);
    if (sending !== mine) return;
    const last = photo?.bookmark ?? storedBookmark();
    const solved = last && wasSolved(last) ? { ...last, solved: undefined } : last?.solved;
    photo?.bitmap.close();
    photo = { answer, ...picture, bookmark: { name: answer.name, agreed: [], steps: {}, solved } };
    saveBookmark();
  } catch (error) {
    if (sending === mine) throw error;
  } finally {
    if (sending === mine) sending = null;
  }
}

export function cancelSending() {
  sending?.cancel.abort();
  sending = null;
}

/** Drops a photo that could not be read whole, and takes up the last solved one where the player left it. */
export async function returnToSolvedPhoto() {
  const [before, bookmark] = [photo, photo?.bookmark.solved];
  if (!bookmark) return;
  const answer = await (await askServer("photo", bookmark.name)).json();
  const picture = await pictureOf(bookmark.name);
  if (photo !== before) return;
  photo?.bitmap.close();
  photo = { ...picture, answer, bookmark };
  saveBookmark();
}

/** Asks the server for the photo as it stands, which is needed after a reload and after a change of the rules. */
export async function refreshPhoto() {
  const [before, bookmark] = [photo, photo?.bookmark ?? storedBookmark()];
  if (!bookmark) return;
  try {
    const answer = await (await askServer("photo", bookmark.name)).json();
    const picture = before ?? (await pictureOf(bookmark.name));
    if (photo === before) photo = { ...picture, answer, bookmark };
  } catch (error) {
    if (photo !== before) return;
    if (error instanceof Refusal && error.status === 410) {
      photo = null;
      localStorage.removeItem(STORED_AS);
      if (!before && Date.now() - (bookmark.savedAt ?? 0) > RECENT) return;
    }
    throw error;
  }
}

/** @param {object} change one of the messages in app/web/photo_routes.py */
export async function changePhoto(change) {
  const before = photo;
  if (!before) return;
  const answer = await (
    await askServer("photo", before.answer.name, { method: "PATCH", body: JSON.stringify(change) })
  ).json();
  if (photo?.bookmark === before.bookmark) photo = { ...before, answer };
}

export function saveBookmark() {
  if (photo) localStorage.setItem(STORED_AS, JSON.stringify({ ...photo.bookmark, savedAt: Date.now() }));
}

/** @returns {Bookmark | null} */
function storedBookmark() {
  return JSON.parse(localStorage.getItem(STORED_AS) ?? "null");
}

/** @param {string} name */
async function pictureOf(name) {
  return pictureIn(await askServer("photo/picture", name));
}

/** @param {string} path @param {string} name of the photo @param {RequestInit} [options] */
function askServer(path, name, options) {
  return request(`${path}?name=${name}`, { ...options, signal: AbortSignal.timeout(PATIENCE) });
}
