// Starts the page.

import { dropUnused, engine } from "./engine/ask.js";
import { render } from "./lit.js";
import { listenForDrops } from "./parts/controls/files.js";
import { forgetSteppers, keepingFocus, listenForKeys } from "./parts/controls/keys.js";
import { startSession } from "./state/session.js";
import { current, subscribe } from "./state/store.js";
import { goOffline, reloadOnUpdate } from "./views/offline.js";
import { page } from "./views/page.js";

/** @param {import("./state/fields.js").State} state */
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
