// Opens the picker, and says where its choice goes.

import { chooseTokenizer } from "../../state/actions.js";
import { set } from "../../state/store.js";

let receive = chooseTokenizer;

/** Closing the dialog changes nothing. @param {(name: string) => void} [onChoice] */
export function pickTokenizer(onChoice = chooseTokenizer) {
  receive = onChoice;
  set({ dialog: "picker", message: null });
}

/** @param {string} name */
export function finishPicking(name) {
  receive(name);
  set({ dialog: "" });
}
