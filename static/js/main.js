// Starts the page.

import { dropUnused, engine } from "./engine/query.js";
import { render } from "./lit.js";
import { goOffline, reloadOnUpdate } from "./offline.js";
import { listenForDrops } from "./parts/files.js";
import { forgetSteppers, keepingFocus, listenForKeys } from "./parts/keys.js";
import { startSession } from "./session.js";
import { current, subscribe } from "./store.js";
import { page } from "./views/page.js";

/** @param {import("./state.js").State} state */
function draw(state) {
  const root = document.documentElement;
  root.dataset.engine = state.engine.phase;
  root.classList.toggle("presenting", state.present);
  forgetSteppers();
  const app = /** @type {HTMLElement} */ (document.getElementById("app"));
  keepingFocus(() => render(page(state), app));
  dropUnused();
}

// guard.js has already said why, if this browser cannot run the page.
if (document.documentElement.dataset.engine !== "failed") {
  await startSession();
  subscribe(draw);
  draw(current());
  engine();
  listenForKeys();
  listenForDrops();
  reloadOnUpdate();
  subscribe((state, before) => {
    if (state.engine.phase === "ready" && before.engine.phase !== "ready") void goOffline();
  });
}
