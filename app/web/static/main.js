// The page is drawn from the state that the server sends. Nothing in these scripts knows the rules of FreeCell.

import { html } from "./parts/html.js";
import { App } from "./shell/app.js";
import { render } from "./vendor/preact.js";

const root = /** @type {HTMLElement} */ (document.querySelector("#root"));
render(html`<${App} video=${document.querySelector("#viewfinder")} />`, root);
