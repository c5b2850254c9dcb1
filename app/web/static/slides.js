// Stepping through a solution or a past game.

import { showBanner, showDiagram, showLines } from "./board.js";
import { find } from "./dom.js";

/** @import {Slide} from "./types.js" */

/** @type {{title: string, slides: Slide[], onStep: (index: number) => void}} */
let deck = { title: "", slides: [], onStep: () => {} };
let present = 0;

export function prepareSlides() {
  find("#step-back").addEventListener("click", () => step(-1));
  find("#step-next").addEventListener("click", () => step(1));
  find("#lines").addEventListener("click", ({ target }) => {
    const button = target instanceof Element && target.closest("[data-step]");
    if (button) step(Number(button.getAttribute("data-step")) - present);
  });
}

/**
 * @param {string} title
 * @param {Slide[]} slides
 * @param {(index: number) => void} onStep
 * @param {number} start the index of the slide to open on, unless these slides show already
 */
export function showSlides(title, slides, onStep = () => {}, start = 0) {
  if (slides !== deck.slides) present = start;
  deck = { title, slides, onStep };
  step(0);
}

/** Goes on by so many slides, as far as there are any. @param {number} by */
export function step(by) {
  const { title, slides, onStep } = deck;
  present = Math.max(0, Math.min(present + by, slides.length - 1));
  // Not `disabled`, which would take the keyboard's focus away at the last step.
  find("#step-back").setAttribute("aria-disabled", String(present === 0));
  find("#step-next").setAttribute("aria-disabled", String(present >= slides.length - 1));
  const lines = slides.map(({ title, banner }) => ({ text: title, tone: banner.tone }));
  showLines(slides.length ? title : "", lines, present, true);
  if (!slides.length) return;
  showBanner(slides[present].banner);
  showDiagram(slides[present].diagram);
  onStep(present);
}
