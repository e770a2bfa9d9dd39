// The one way in to lit-html, which the build copies to static/vendor/.

import { Directive, directive } from "../vendor/lit-html/directive.js";
import { noChange } from "../vendor/lit-html/lit-html.js";

export { classMap } from "../vendor/lit-html/directives/class-map.js";
export { guard } from "../vendor/lit-html/directives/guard.js";
export { ifDefined } from "../vendor/lit-html/directives/if-defined.js";
export { keyed } from "../vendor/lit-html/directives/keyed.js";
export { live } from "../vendor/lit-html/directives/live.js";
export { createRef, ref } from "../vendor/lit-html/directives/ref.js";
export { repeat } from "../vendor/lit-html/directives/repeat.js";
export { html, noChange, nothing, render, svg } from "../vendor/lit-html/lit-html.js";

/** @typedef {import("../vendor/lit-html/lit-html.js").TemplateResult} TemplateResult */
/** @typedef {Record<string, string | number | null | undefined>} Styles named as in CSS */

class StyleMap extends Directive {
  text = "";

  /** @param {Styles} styles */
  render(styles) {
    return Object.entries(styles)
      .map(([name, value]) => `${name}:${value ?? ""}`)
      .join(";");
  }

  /**
   * @param {import("../vendor/lit-html/directive.js").AttributePart} part
   * @param {[Styles]} values
   */
  update(part, [styles]) {
    const text = this.render(styles);
    if (text !== this.text) part.element.style.cssText = text;
    this.text = text;
    return noChange;
  }
}

/** lit-html's own styleMap first writes a style attribute, which the security policy forbids. */
export const styleMap = directive(StyleMap);
