// Stepping through a solution or a past game.

import { Button } from "../parts/controls.js";
import { html } from "../parts/html.js";
import { Lines } from "./board.js";

/** @import {Slide} from "../server/types.js" */

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, Home: -Infinity, End: Infinity };

/** On a phone, the lists lie below the diagram, which would change unseen. */
export const revealDiagram = () => scrollTo(0, 0);

/**
 * Returns the keys, the buttons and the list that lead to the other slides.
 * @param {string} title @param {Slide[]} slides @param {number} present @param {(index: number) => void} onStep
 */
export function stepper(title, slides, present, onStep) {
  const stepTo = (/** @type {number} */ index) => {
    onStep(Math.max(0, Math.min(index, slides.length - 1)));
    revealDiagram();
  };
  const stepBy = (/** @type {number} */ by) => (/** @type {KeyboardEvent=} */ event) => {
    event?.preventDefault();
    stepTo(present + by);
  };
  const lines = slides.map(({ title, banner }) => ({ text: title, tone: banner.tone }));
  return {
    keys: Object.fromEntries(Object.entries(STEPS).map(([key, by]) => [key, stepBy(by)])),
    // They are not `disabled`, which would take the keyboard's focus away at the last step.
    buttons: html`
      <${Button} class="large square" icon="back" aria-label="Previous move" title="Previous move" repeats
        aria-disabled=${present === 0} onPress=${stepBy(-1)} />
      <${Button} id="step-next" class="primary large" icon="next" repeats
        aria-disabled=${present === slides.length - 1} onPress=${stepBy(1)}>Next move<//>`,
    list: html`<${Lines} title=${title} lines=${lines} present=${present} onChoose=${stepTo} />`,
  };
}
