// Shows how one step became the next. The page is drawn at once, as ever. Web Animations then bring
// its elements from where they stood, and ghosts stand in for those that have gone.

import { ref } from "../lit.js";

const FULL_MS = 650;
const SHORTEST_MS = 150; // Anything quicker would be a flicker.
export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @typedef {{left: number, top: number, width: number, height: number, fontSize: number}} Place
 * @typedef {{element: HTMLElement, place: Place}} Actor
 */

/**
 * What a container shows.
 * @template Item
 * @typedef {object} Scene
 * @property {string} subject Nothing moves from one subject to another.
 * @property {number} position Nothing moves unless this changes, so typing moves nothing.
 * @property {Item[]} items
 * @property {string} selector finds one element for each item, in order.
 * @property {(item: Item) => unknown} keyOf
 * @property {(before: Cast<Item>, after: Cast<Item>, stage: Stage) => void} perform
 */

/** @template Item @typedef {(Actor & {item: Item})[]} Cast */

/** One motion in one container. */
export class Stage {
  /** @type {Animation[]} */
  animations = [];
  ghosts = document.createElement("div");

  /** @param {HTMLElement} container @param {number} duration @param {number} steps back if below 0 */
  constructor(container, duration, steps) {
    this.container = container;
    this.duration = duration;
    this.steps = steps;
    this.ghosts.className = "ghosts";
    this.ghosts.setAttribute("aria-hidden", "true");
    container.prepend(this.ghosts);
    // This runs for the full time even if nothing moves, to tell how soon the next change comes.
    this.clock = this.ghosts.animate(null, FULL_MS);
    this.clock.onfinish = () => this.end();
  }

  /** A copy of what is gone, where it stood. It is unseen but for its animation.
   * @param {Actor} actor @returns {Actor} */
  ghost({ element, place }) {
    for (const name of ["id", "role", "data-token-id"]) element.removeAttribute(name);
    const lengths = Object.entries(place).map(([name, pixels]) => [name, `${pixels}px`]);
    Object.assign(element.style, Object.fromEntries(lengths), { margin: "0" });
    this.ghosts.append(element);
    return { element, place };
  }

  /** @param {Element} element @param {Keyframe[]} keyframes */
  play(element, keyframes, isReversed = false) {
    const direction = isReversed ? "reverse" : "normal";
    this.animations.push(element.animate(keyframes, { duration: this.duration, direction }));
  }

  end() {
    for (const animation of [...this.animations, this.clock]) animation.cancel();
    this.ghosts.remove();
  }
}

/** The transform that takes an element from its place to another.
 * @param {Place} place @param {Place} other */
export function shift(place, other) {
  const offset = `${other.left - place.left}px, ${other.top - place.top}px`;
  return `translate(${offset}) scale(${other.fontSize / place.fontSize})`;
}

/** Follows one container from drawing to drawing. */
class Motion {
  /** @type {HTMLElement | undefined} */
  container;
  /** @type {Scene<any> | undefined} */
  scene;
  keys = "";
  /** @type {Stage | undefined} */
  stage;

  bind = (/** @type {Element | undefined} */ element) => {
    this.container = /** @type {HTMLElement | undefined} */ (element);
  };

  /** The page has not changed yet, and will have by the next microtask.
   * @param {Scene<any> | undefined} scene */
  show(scene) {
    const { container, scene: earlier, keys } = this;
    this.scene = scene;
    this.keys = scene ? [scene.subject, ...scene.items.map(scene.keyOf)].join() : "";
    if (scene && this.keys === keys) return this.followReplacements(scene);
    // A motion gives way to the next change, which is played in the time that the last one had.
    const duration = Number(this.stage?.clock.currentTime ?? FULL_MS);
    this.stage?.end();
    this.stage = undefined;
    if (!container || !scene || scene.subject !== earlier?.subject) return;
    if (scene.position === earlier.position || reducedMotion.matches) return;
    const stage = new Stage(container, duration, scene.position - earlier.position);
    this.stage = stage;
    if (duration < SHORTEST_MS) return;
    // lit-html reuses elements, so copies keep how they looked.
    const before = castOf(stage, earlier).map((actor) => ({
      ...actor,
      element: /** @type {HTMLElement} */ (actor.element.cloneNode(true)),
    }));
    queueMicrotask(() => {
      const isCurrent = stage === this.stage && container === this.container;
      if (isCurrent) scene.perform(before, castOf(stage, scene), stage);
    });
  }

  /** A chip is replaced when it is selected, and the new one carries on with its motion.
   * @param {Scene<unknown>} scene */
  followReplacements(scene) {
    if (!this.stage?.ghosts.isConnected) return;
    const { container, animations } = this.stage;
    const before = elementsOf(container, scene);
    queueMicrotask(() => {
      const after = elementsOf(container, scene);
      for (const animation of animations) {
        const effect = /** @type {KeyframeEffect} */ (animation.effect);
        const index = before.indexOf(/** @type {HTMLElement} */ (effect.target));
        if (index >= 0) effect.target = after[index];
      }
    });
  }
}

/** @param {HTMLElement} container @param {{selector: string}} scene */
const elementsOf = (container, { selector }) =>
  /** @type {HTMLElement[]} */ ([...container.querySelectorAll(`${selector}:not(.ghosts *)`)]);

/** @template Item @param {Stage} stage @param {Scene<Item>} scene @returns {Cast<Item>} */
function castOf(stage, scene) {
  const elements = elementsOf(stage.container, scene).slice(0, scene.items.length);
  return elements.map((element, index) => ({
    item: scene.items[index],
    ...actorOf(stage, element),
  }));
}

/** @param {Stage} stage @param {HTMLElement} element @returns {Actor} */
export function actorOf(stage, element) {
  const origin = stage.ghosts.getBoundingClientRect();
  const { left, top, width, height } = element.getBoundingClientRect();
  const fontSize = Number.parseFloat(getComputedStyle(element).fontSize);
  const place = { left: left - origin.left, top: top - origin.top, width, height, fontSize };
  return { element, place };
}

/** @type {Map<string, Motion>} */
const motions = new Map();

/**
 * Goes on a container, and must be called in every drawing of it.
 * @template Item
 * @param {string} name of the container. The page has one of each name at most.
 * @param {Scene<Item> | undefined} scene Without one, nothing moves.
 */
export function moving(name, scene) {
  const motion = motions.get(name) ?? new Motion();
  motions.set(name, motion);
  motion.show(scene);
  return ref(motion.bind);
}
