// The control that turns the letters over into ids.

import { choices } from "../../parts/controls/controls.js";
import { set } from "../../state/store.js";

const SIDES = { tokens: "What you see", ids: "What the model sees" };
const MOST_TURNED = 150; // Past this many tokens, the motion would only be noise.
const TURN_MS = 320;
const ALL_BEGUN_MS = 280;

/** @param {import("../../state/fields.js").State} state */
export function turnControl(state) {
  /** @param {keyof typeof SIDES} show */
  function turn(show) {
    if (show === state.show) return;
    set({ show });
    queueMicrotask(turnOver); // By then the other side has been drawn.
  }
  return choices("Show as", SIDES, state.show, turn);
}

function turnOver() {
  const faces = document.querySelectorAll("#tokens .face");
  if (faces.length > MOST_TURNED || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const [at, face] of faces.entries()) {
    // Each starts as the blank back of a card, and they turn in the order of reading.
    const frames = [
      { transform: "perspective(12em) rotateX(180deg)", color: "transparent" },
      { transform: "perspective(12em) rotateX(90deg)", color: "transparent", offset: 0.4 },
      { transform: "perspective(12em) rotateX(80deg)", offset: 0.45 },
      { transform: "perspective(12em) rotateX(0deg)" },
    ];
    const delay = (at / faces.length) * ALL_BEGUN_MS;
    face.animate(frames, { duration: TURN_MS, delay, fill: "backwards", easing: "ease-out" });
  }
}
