// Rows find their new places: a bar overtakes another, and a rule drops into the table.

import { moving, shift } from "../../parts/motion.js";

/** @import { About } from "../../../generated/protocol.js" */
/** @import { Actor, Cast, Stage } from "../../parts/motion.js" */

/** @typedef {{key: string, share?: number}} Row with the length of its bar, if it has one */

/** Goes on an element that holds a list of these rows.
 * @param {string} name @param {About} about @param {Row[]} rows */
export const reordering = (name, { title, position }, rows) =>
  moving(name, { subject: title, position, items: rows, selector: "li", keyOf, perform });

/** @param {Row} row */
const keyOf = ({ key, share }) => `${key} ${share}`;

/** @param {Cast<Row>} before @param {Cast<Row>} after @param {Stage} stage */
function perform(before, after, stage) {
  const [old, now] = [before, after].map(
    (cast) =>
      new Map(cast.filter(({ place }) => place.height).map((actor) => [actor.item.key, actor])),
  );
  for (const [key, actor] of old) {
    if (!now.has(key)) stage.play(stage.ghost(actor).element, arrival(actor), true);
  }
  for (const [key, actor] of now) {
    const { element, place, item } = actor;
    const was = old.get(key);
    stage.play(element, was ? during(0.2, 0.8, shift(place, was.place)) : arrival(actor));
    const bar = element.querySelector(".bar");
    if (bar && item.share) {
      stage.play(bar, during(was ? 0.2 : 0.6, 1, `scaleX(${(was?.item.share ?? 0) / item.share})`));
    }
  }
}

/** @param {number} start @param {number} end shares of the time @param {string} transform */
const during = (start, end, transform) => [
  { transform },
  { transform, offset: start, easing: "ease-in-out" },
  { transform: "none", offset: end },
];

/** A row comes once there is room for it. One with no bar drops in from above.
 * @param {Actor & {item: Row}} actor */
function arrival({ item }) {
  const unseen = { opacity: 0, transform: item.share ? "none" : "translateY(-70%)" };
  return [
    unseen,
    { ...unseen, offset: 0.6, easing: "ease-out" },
    { opacity: 1, transform: "none" },
  ];
}
