// Shows how one step became the next. The page is drawn at once, as ever. Web Animations then bring
// its elements from where they stood, and ghosts stand in for those that have gone.

import { Directive, directive } from "lit-html/directive.js";
import { noChange } from "../lit.js";

const FULL_MS = 650;
const SHORTEST_MS = 150; // Anything quicker would be a flicker.
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @typedef {{left: number, top: number, width: number, height: number}} Place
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
    element.style.margin = "0";
    for (const [side, pixels] of Object.entries(place)) {
      element.style.setProperty(side, `${pixels}px`);
    }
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
 * @param {Place} place @param {{left: number, top: number}} other */
export const shift = (place, other) =>
  `translate(${other.left - place.left}px, ${other.top - place.top}px)`;

class Moving extends Directive {
  /** @type {Scene<any> | undefined} */
  scene;
  keys = "";
  /** @type {Stage | undefined} */
  stage;

  /** @param {Scene<any> | undefined} _scene */
  render(_scene) {
    return noChange;
  }

  /**
   * lit-html calls this before it changes the container's children.
   * @param {import("lit-html/directive.js").ElementPart} part
   * @param {[Scene<any> | undefined]} values
   */
  update(part, [scene]) {
    const container = /** @type {HTMLElement} */ (part.element);
    const [earlier, earlierKeys] = [this.scene, this.keys];
    this.scene = scene;
    this.keys = scene ? [scene.subject, ...scene.items.map(scene.keyOf)].join() : "";
    if (scene && this.keys === earlierKeys) {
      this.followReplacements(container, scene);
      return noChange;
    }
    // A motion gives way to the next change, which is played in the time that the last one had.
    const duration = Number(this.stage?.clock.currentTime ?? FULL_MS);
    this.stage?.end();
    this.stage = undefined;
    if (!scene || scene.subject !== earlier?.subject || reducedMotion.matches) return noChange;
    if (scene.position === earlier.position) return noChange;
    const stage = new Stage(container, duration, scene.position - earlier.position);
    this.stage = stage;
    if (duration < SHORTEST_MS) return noChange;
    // lit-html reuses elements, so copies keep how they looked.
    const before = castOf(stage, earlier).map((actor) => ({
      ...actor,
      element: /** @type {HTMLElement} */ (actor.element.cloneNode(true)),
    }));
    queueMicrotask(() => {
      if (stage === this.stage) scene.perform(before, castOf(stage, scene), stage);
    });
    return noChange;
  }

  /** A chip is replaced when it is selected, and the new one carries on with its motion.
   * @param {HTMLElement} container @param {Scene<unknown>} scene */
  followReplacements(container, scene) {
    if (this.stage?.clock.currentTime === null || !this.stage?.animations.length) return;
    const { animations } = this.stage;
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
  const origin = stage.ghosts.getBoundingClientRect();
  const elements = elementsOf(stage.container, scene).slice(0, scene.items.length);
  return elements.map((element, index) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    const place = { left: left - origin.left, top: top - origin.top, width, height };
    return { item: scene.items[index], element, place };
  });
}

/** Goes on a container. Without a scene, nothing moves.
 * @type {<Item>(scene: Scene<Item> | undefined) => unknown} */
export const moving = directive(Moving);
