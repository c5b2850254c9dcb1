// What every part of the page can know and do, and how it asks the server. shell/app.js provides it.

import { fetchJson } from "../server/requests.js";
import { useContext, useEffect, useLayoutEffect, useRef, useState } from "../vendor/hooks.js";
import { createContext } from "../vendor/preact.js";

/**
 * @typedef {object} Page
 * @property {import("../server/types.js").State} state the newest that the server has sent
 * @property {import("../server/connection.js").Trouble | null} trouble with this screen's connection
 * @property {import("../camera/camera.js").Camera} camera
 * @property {import("../photo/held-photo.js").HeldPhoto} photo
 * @property {string} alert what went wrong last
 * @property {(cause?: unknown) => void} report shows an error as the alert or, with none, takes the alert away
 * @property {(text: string) => void} toast shows a passing remark
 * @property {(question: string) => Promise<boolean>} ask
 * @property {(address: string, replaces?: boolean) => void} go shows the page whose address follows the `#`
 */

export const PageContext = createContext(/** @type {Page} */ ({}));
export const usePage = () => useContext(PageContext);

/** Returns a function that gives a new request's signal and aborts the last one, whose answer is thus dropped. */
export function useLatest() {
  const latest = useRef(new AbortController());
  useEffect(() => () => latest.current.abort(), []);
  return () => {
    latest.current.abort();
    latest.current = new AbortController();
    return latest.current.signal;
  };
}

/**
 * Asks the server whenever the question changes, and returns the answer to the present question alone.
 * @param {string | null} path null asks nothing
 * @param {object} [message] is posted
 * @returns {{value?: any, hasFailed?: boolean}} with neither while the answer is awaited
 */
export function useAnswer(path, message) {
  const [{ report }, latest] = [usePage(), useLatest()];
  const question = JSON.stringify([path, message]);
  const [answer, setAnswer] = useState(/** @type {{question?: string, value?: any, hasFailed?: boolean}} */ ({}));
  useEffect(() => {
    const signal = latest();
    if (!path) return;
    fetchJson(path, { message, signal }).then(
      (value) => setAnswer({ question, value }),
      (error) => {
        if (!signal.aborted) setAnswer({ question, hasFailed: true });
        report(error);
      },
    );
  }, [question]);
  return answer.question === question ? answer : {};
}

/**
 * Listens on the window for as long as the component shows.
 * @param {string} kind
 * @param {(event: any) => void} listener
 * @param {boolean} [capture]
 */
export function useWindowEvent(kind, listener, capture) {
  const newest = useRef(listener);
  newest.current = listener;
  useLayoutEffect(() => {
    const listening = new AbortController();
    addEventListener(kind, (event) => newest.current(event), { capture, signal: listening.signal });
    return () => listening.abort();
  }, []);
}
