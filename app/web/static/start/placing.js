// Drawings of where the camera goes.

import { html } from "../parts/html.js";

const LEFT_EDGES = [0, 1, 2, 3, 4, 5, 6, 7].map((column) => 23 + 17 * column);
const SPACES = LEFT_EDGES.map((x) => `M${x} 25h14v16h-14z`).join("");
const COLUMNS = LEFT_EDGES.map((x, column) => `M${x} 46h14v${column < 4 ? 40 : 36}h-14z`).join("");

export const PHONE_SET_UP = html`
  <figure class="placing">
    <svg viewBox="0 0 180 140" role="img"
      aria-label="From the front: the phone lies on a shelf half a metre above the cards, with its camera over the edge.">
      <text x="4" y="11">From the front</text>
      <path class="view" d="M88 36 22 124h132z" />
      <path class="wood" d="M0 36h76v6H12v10L5 58H0zM0 127h180v7H0z" />
      <rect class="phone" x="48" y="29" width="46" height="6" rx="2.5" />
      <circle class="lens" cx="88" cy="36" r="2.5" />
      <path class="row-of-cards" d="M32 125h114" />
      <path class="measure" d="M168 38v84m-3-79 3-5 3 5m-6 74 3 5 3-5" />
      <text x="163" y="62" text-anchor="end">50 cm</text>
    </svg>
    <svg viewBox="0 0 180 140" role="img"
      aria-label="From above: the phone's long side runs along the row of columns, and the picture has room for them to grow.">
      <text x="4" y="11">From above</text>
      <rect class="felt" x="14" y="19" width="152" height="115" rx="6" />
      <path class="spaces" d=${SPACES} />
      <path class="cards" d=${COLUMNS} />
      <rect class="phone" x="36" y="64" width="64" height="31" rx="6" />
      <circle class="lens" cx="91" cy="73" r="3.5" />
      <text class="on-felt" x="90" y="120" text-anchor="middle">room to grow</text>
    </svg>
    <figcaption>Lay the phone screen up, with its camera over the edge and <strong>its long side along the row of columns</strong>.</figcaption>
  </figure>`;

export const LAPTOP_SET_UP = html`
  <figure class="placing">
    <svg class="wide" viewBox="0 0 372 140" role="img"
      aria-label="From the side: the laptop stands on books beyond the cards, with its lid tilted down towards them.">
      <text x="4" y="11">From the side</text>
      <path class="view" d="M238 28 92 124h134z" />
      <path class="wood" d="M0 127h372v7H0z" />
      <path class="books" d="M226 115h66v11h-66zm3-12h60v11h-60zm-2-12h64v11h-64zm4-12h58v11h-58zm-4-12h62v11h-62z" />
      <path class="measure" d="M304 68v56m-3-51 3-5 3 5m-6 46 3 5 3-5M274 60V14m0 14a35 35 0 0 0-24 10" />
      <path class="laptop" d="M228 63h46l-36-36" />
      <circle class="lens" cx="238" cy="29" r="2.5" />
      <path class="row-of-cards" d="M110 125h84" />
      <circle cx="34" cy="52" r="12" />
      <path d="M14 124V86q0-18 20-18 14 0 20 14l10 24 22 8-2 9-30-8-6-10v19z" />
      <text x="311" y="100">30 cm</text>
      <text x="280" y="30">45°</text>
    </svg>
    <figcaption>Stand a laptop on about <strong>30 cm of books</strong> beyond the cards, and${" "}
      <strong>tilt its lid halfway down</strong>. I will tell you aloud what to adjust.</figcaption>
  </figure>`;
