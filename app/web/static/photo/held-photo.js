// The player's photo. The server holds it with its corrections, and the browser remembers how far the player has got.

import { html, useLayoutEffect, useRef, useState } from "../parts/html.js";
import { useLatest } from "../parts/page.js";
import { fetchJson, pictureIn, Refusal, request } from "../server/requests.js";
import { upload } from "./upload.js";

/** @import {Page} from "../parts/page.js" */
/** @import {PhotoView, Rules} from "../server/types.js" */
/**
 * @typedef {{name: string, agreed: string[], steps: Record<string, number>, savedAt?: number, solved?: Bookmark}} Bookmark
 *   `agreed` lists the boards that the player has checked, and `steps` gives the move reached on each board.
 *   `solved` is that of the last photo before this one whose solution was shown.
 * @typedef {{answer: PhotoView, bitmap: ImageBitmap, width: number, rules: string}} Photo
 * @typedef {ReturnType<typeof useHeldPhoto>} HeldPhoto
 */

const PATIENCE = 60_000; // milliseconds for an answer, which may need a long search
const RECENT = 3_600_000; // milliseconds after which the player no longer expects a photo to be there
const STORED_AS = "photo-1"; // the number is the version of the bookmark's format

/** @param {Bookmark} bookmark */
export const wasSolved = ({ steps }) => Object.keys(steps).length > 0;

/** @param {Rules} houseRules @param {Pick<Page, "go" | "report" | "toast">} page */
export function useHeldPhoto(houseRules, { go, report, toast }) {
  const stored = () => /** @type {Bookmark | null} */ (JSON.parse(localStorage.getItem(STORED_AS) ?? "null"));
  const [bookmark, setBookmark] = useState(stored);
  const [held, setHeld] = useState(/** @type {Photo | null} */ (null));
  const [share, setShare] = useState(/** @type {number | null} */ (null)); // of a new photo that has been sent
  const [isChanging, setChanging] = useState(false);
  const [input, latest] = [useRef(/** @type {HTMLInputElement | null} */ (null)), useLatest()];
  const rules = JSON.stringify(houseRules);
  const mark = (/** @type {Bookmark | null} */ next) => {
    setBookmark(next);
    localStorage.setItem(STORED_AS, JSON.stringify(next && { ...next, savedAt: Date.now() }));
  };
  /** @param {AbortSignal} signal */
  const patient = (signal) => ({ signal: AbortSignal.any([signal, AbortSignal.timeout(PATIENCE)]) });
  /** @param {PhotoView} answer @param {AbortSignal} signal */
  const hold = async (answer, signal) => {
    const isSame = held?.answer.name === answer.name;
    const picture = isSame
      ? held
      : await pictureIn(await request(`photo/picture?name=${answer.name}`, patient(signal)));
    signal.throwIfAborted();
    setHeld({ ...picture, answer, rules });
  };
  useLayoutEffect(() => () => held?.bitmap.close(), [held?.bitmap]);

  /** Sends a new photo, in place of any that is on its way. The last one is kept unless cards are found in this one. */
  const sendNew = async () => {
    const file = input.current?.files?.[0];
    if (!file) return;
    const signal = latest();
    setShare(0);
    go("photo");
    try {
      const kept = [bookmark, bookmark?.solved].flatMap((each) => each?.name ?? []);
      const answer = await upload(file, kept, signal, (sent) => signal.aborted || setShare(sent));
      const { banner, counted } = answer.view;
      if (!counted && bookmark) throw new Error(`${banner.text} ${banner.detail}`);
      await hold(answer, signal);
      const solved = bookmark && wasSolved(bookmark) ? { ...bookmark, solved: undefined } : bookmark?.solved;
      mark({ name: answer.name, agreed: [], steps: {}, solved });
    } catch (error) {
      if (signal.aborted) return;
      report(`${error instanceof Error ? error.message : error} ${bookmark ? "Your last photo is kept." : ""}`);
    }
    setShare(null);
  };

  return {
    bookmark,
    mark,
    share,
    exists: bookmark !== null || share !== null,
    /** The photo of the bookmark, unless it has to be fetched. A solution holds only under the rules of its search. */
    current: share === null && held?.answer.name === bookmark?.name && held?.rules === rules ? held : null,
    input: html`<input id="photo-file" ref=${input} type="file" accept="image/*,.heic" hidden onChange=${sendNew} />`,

    /** @param {boolean} withCamera a phone opens its camera at once, and not its pictures */
    askFor(withCamera) {
      if (!input.current) return;
      if (withCamera) input.current.setAttribute("capture", "environment");
      else input.current.removeAttribute("capture");
      input.current.value = "";
      input.current.click();
    },

    cancel() {
      latest();
      setShare(null);
    },

    async fetchAgain() {
      const signal = latest();
      try {
        await hold(await fetchJson(`photo?name=${bookmark?.name}`, patient(signal)), signal);
        if (held && held.rules !== rules) toast("Your photo is solved afresh under the new rules.");
      } catch (error) {
        if (signal.aborted) return;
        const isGone = error instanceof Refusal && error.status === 410;
        const isExpected = held || Date.now() - (bookmark?.savedAt ?? 0) < RECENT;
        if (isGone) mark(null);
        else go("photo/new", true);
        if (isExpected || !isGone) report(error);
      }
    },

    /** Returns the new answer, if one comes. @param {object} message one of the changes in app/web/photo_routes.py */
    async change(message) {
      if (isChanging) return null; // a second tap on "No" must not answer the next question before it has been seen
      const signal = latest();
      setChanging(true);
      try {
        /** @type {PhotoView} */
        const answer = await fetchJson(`photo?name=${bookmark?.name}`, {
          method: "PATCH",
          message,
          ...patient(signal),
        });
        await hold(answer, signal);
        return answer;
      } catch (error) {
        report(error);
        return null;
      } finally {
        setChanging(false);
      }
    },
  };
}
