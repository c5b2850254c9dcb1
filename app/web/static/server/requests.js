// All that is said to the server.

const PATIENCE = 30_000; // milliseconds for the answer to a message; a camera can be slow to open

/** Whether this page came over the local network, as on a phone or a tablet. */
export const isPhone = location.protocol === "https:";

/** This page's name for itself, which is new at each load. */
export const screenName = crypto.randomUUID();

export class Refusal extends Error {
  /** @param {number} status 0 if the server did not answer @param {string} turnedAway why this screen is not let in */
  constructor(
    status = 0,
    message = "I can't reach freecell-cam. Check that it still runs on the computer, and the Wi-Fi.",
    turnedAway = "",
  ) {
    super(message);
    this.status = status;
    this.turnedAway = turnedAway;
  }
}

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @typedef {RequestInit & {message?: object}} Options a `message` is sent as JSON, and by POST unless said otherwise */

/**
 * @param {string} path
 * @param {Options} options
 * @throws {Refusal} with words for the player, or an AbortError if the answer is no longer wanted
 */
export async function request(path, { message, ...options } = {}) {
  const address = `/page/${path}${path.includes("?") ? "&" : "?"}screen=${screenName}`;
  const posted = message && { method: "POST", body: JSON.stringify(message) };
  const response = await fetch(address, { ...posted, ...options }).catch(() => {
    throw options.signal?.reason?.name === "AbortError" ? options.signal.reason : new Refusal();
  });
  if (!response.ok)
    throw new Refusal(response.status, await response.text(), response.headers.get("Turned-Away") ?? "");
  return response;
}

/** @param {string} path @param {Options} [options] */
export const fetchJson = async (path, options) => (await request(path, options)).json();

/** @param {string} path @param {object} [message] */
export function send(path, message, method = "POST") {
  return request(path, { method, message, keepalive: true, signal: AbortSignal.timeout(PATIENCE) });
}

/** @param {string} action */
export const press = (action) => send("command", { do: "press", action });

/** Sends the wanted values, and never a toggle. @param {Partial<import("./types.js").Switches>} values */
export const set = (values) => send("command", { do: "set", values });

/** Returns the picture in a reply, and the width of the frame that it shows. @param {Response} response */
export async function pictureIn(response) {
  const bitmap = await createImageBitmap(await response.blob());
  return { bitmap, width: Number(response.headers.get("Frame-Width")) };
}
