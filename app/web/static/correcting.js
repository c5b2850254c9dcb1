// Choosing the card to correct: by a tap on the picture or on the diagram, or from the menu.

import { onPress } from "./controls.js";
import { alertOf, find } from "./dom.js";
import { correctPhoto, tapPhoto } from "./photo.js";
import { openPicker } from "./picker.js";
import { send } from "./server.js";
import { labels, labelUnder } from "./stage.js";

/** @import {Label} from "./types.js" */

const isPhoto = () => find("#board").dataset.mode === "photo";

export function prepareCorrecting() {
  onPress(find("#overlay", SVGSVGElement), (tap) => {
    if (isPhoto()) return tapPhoto(tap);
    const label = labelUnder(tap);
    if (label && labels().includes(label)) correct(label);
  });
  onPress(find("#diagram"), ({ target }) => {
    const card = target instanceof HTMLElement && target.dataset.card;
    const label = labels().find((each) => each.card === card && each.state !== "stray");
    if (label) correct(label);
  });
}

/** @param {Label} [label] */
export function correct(label) {
  if (isPhoto()) return correctPhoto(label);
  openPicker(label, ({ track_id }, card) => send("command", { do: "correct", track_id, card }).catch(alertOf));
}
