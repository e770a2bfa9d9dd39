// Starts Python while the page's other modules are still loading. The build adds it to the page.

import { spawnAhead } from "./spawn.js";

try {
  if (document.documentElement.dataset.engine !== "failed") spawnAhead();
} catch {
  // The page will try again, and then say what is wrong.
}
