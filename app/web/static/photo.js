// A hint from a photo.

import { showBanner, showCount, showDiagram, showFacts } from "./board.js";
import { alertOf, find } from "./dom.js";
import { pictureIn, request, send } from "./server.js";
import { showSlides } from "./slides.js";
import { showPicture, showScene } from "./stage.js";

/** @import {PhotoView, Point} from "./types.js" */

const MOST_BYTES = 40_000_000; // as on the server, but said here before the upload
const input = find("#photo-file", HTMLInputElement);

/** @type {{answer: PhotoView, bitmap: ImageBitmap, width: number} | "reading" | null} */
let photo = null;
let changed = () => {};

export const hasPhoto = () => photo !== null;
export const lacksCards = () => photo !== null && photo !== "reading" && photo.answer.view.phase !== "playing";

/** @param {() => void} onChange is called when there is something else to show */
export function preparePhoto(onChange) {
  changed = onChange;
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    if (file) read(file);
  });
}

/** @param {boolean} withCamera a phone opens its camera at once, and not its pictures */
export function askForPhoto(withCamera) {
  if (withCamera) input.setAttribute("capture", "environment");
  else input.removeAttribute("capture");
  input.value = "";
  input.click();
}

/** @param {number} trackId negative for a card that was not found @param {Point} at @param {string | null} card */
export async function correctPhoto(trackId, at, card) {
  const response = await send("photo", { track_id: trackId, at, card }, "PATCH");
  if (photo && photo !== "reading") photo.answer = await response.json();
  changed();
}

export async function showPhoto() {
  const shown = photo;
  if (!shown || shown === "reading") {
    showBanner({ tone: "plain", text: "Reading the photo…", detail: "" });
    showSlides("", []);
    return;
  }
  const { view, solution } = shown.answer;
  const whole = view.phase === "playing";
  showBanner(view.banner);
  showCount(whole ? null : view.counted);
  showFacts(view.panel);
  showDiagram(view.panel?.diagram ?? null);
  // A card that was not found may lie anywhere, unless its place is marked.
  const marked = view.scene?.labels.filter((label) => label.state === "unseen").length ?? 0;
  showScene(view.scene, whole || view.counted + marked >= 52, !whole);
  find("#mending").hidden = whole || !view.scene?.labels.length;
  showSlides("The solution", solution, (index) => {
    // After its first move the solution has left the photo behind.
    showScene(view.scene && index ? { ...view.scene, arrow: null } : view.scene, true, false);
    showFacts(view.panel && index ? { ...view.panel, title: `After move ${index}`, run_limit: [] } : view.panel);
    find("#board").classList.toggle("ahead", index > 0);
  });
  showPicture(await createImageBitmap(shown.bitmap), shown.width);
}

/** @param {File} file */
async function read(file) {
  if (photo && photo !== "reading") photo.bitmap.close();
  photo = "reading";
  changed();
  try {
    if (file.size > MOST_BYTES) throw new Error("That photo is over the limit of 40 MB. Send a smaller one.");
    const answer = await (await request("photo", { method: "POST", body: file })).json();
    photo = { answer, ...(await pictureIn(await request("photo"))) };
    changed();
  } catch (error) {
    photo = null;
    changed();
    alertOf(error);
  }
}
