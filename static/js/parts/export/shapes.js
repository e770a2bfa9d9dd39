// Measures drawn tokens as plain boxes, lines and text, which any slide program can show.

/** @typedef {{colour: string, opacity: number}} Paint */
/** @typedef {{x: number, y: number, width: number}} Place for text, `y` is the baseline */
/** @typedef {Paint & Place & {kind: "box", height: number, radius: number}} Box */
/** @typedef {Paint & Place & {kind: "text", text: string, size: number, weight: string, family: string}} Words */
/** @typedef {Paint & {kind: "line", path: string}} Line */
/** @typedef {Box | Words | Line} Shape */
/** @typedef {{left: number, top: number, width: number, height: number, paper: string, shapes: Shape[]}} Drawing */

const MARGIN = 12;
const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
);
/** @type {Map<string, Paint>} */
const paints = new Map();

/** @param {HTMLElement} root @returns {Drawing} */
export function shapesOf(root) {
  /** @param {string} selector */
  const all = (selector) => [...root.querySelectorAll(selector)];
  const shapes = [
    ...all("li > .node:has(+ ul)").flatMap(branches),
    ...all(".whole, .characters > span").filter(isShown).map(bracket),
    ...all(".face, .space, .mark, .byte").filter(isShown).flatMap(tiles),
    ...all(".space").filter(isShown).flatMap(dots),
    ...textsIn(root),
  ];
  const edges = all(".chip, .rank, .whole, .characters > span").filter(isShown).map(boundsOf);
  const left = Math.min(...edges.map((each) => each.left));
  const top = Math.min(...edges.map((each) => each.top));
  return {
    left: left - MARGIN,
    top: top - MARGIN,
    width: Math.max(...edges.map((each) => each.right)) - left + 2 * MARGIN,
    height: Math.max(...edges.map((each) => each.bottom)) - top + 2 * MARGIN,
    paper: paintOf(getComputedStyle(document.body).backgroundColor).colour,
    shapes,
  };
}

/** @param {Element} element */
const isShown = (element) => element.getClientRects().length > 0;

/** @param {Element | Range} element */
const boundsOf = (element) => element.getBoundingClientRect();

/** Slide programs know only plain hexadecimal colours. @param {string} css */
function paintOf(css) {
  if (!paints.has(css)) {
    pen.clearRect(0, 0, 1, 1);
    pen.fillStyle = css;
    pen.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = pen.getImageData(0, 0, 1, 1).data;
    const colour = `#${((red << 16) | (green << 8) | blue).toString(16).padStart(6, "0")}`;
    paints.set(css, { colour, opacity: alpha / 255 });
  }
  return /** @type {Paint} */ (paints.get(css));
}

/** @param {Element} element @returns {Box[]} */
function tiles(element) {
  const style = getComputedStyle(element);
  const radius = Number.parseFloat(style.borderTopLeftRadius);
  const unknown = element.matches(".unknown .face");
  const paint = unknown
    ? { ...paintOf(style.color), opacity: 0.15 }
    : paintOf(style.backgroundColor);
  return [...element.getClientRects()].map(({ x, y, width, height }) => ({
    kind: "box",
    x,
    y,
    width,
    height,
    radius,
    ...paint,
  }));
}

/** @param {Element} space @returns {Box[]} */
function dots(space) {
  const paint = { ...paintOf(getComputedStyle(space).color), opacity: 0.7 };
  const boxes = [...space.getClientRects()];
  const pitch = boxes.reduce((sum, { width }) => sum + width, 0) / (space.textContent?.length || 1);
  const radius = pitch / 7;
  return boxes.flatMap((box) =>
    Array.from({ length: Math.round(box.width / pitch) }, (_, index) => {
      const [x, y] = [box.x + (index + 0.5) * pitch - radius, box.y + box.height / 2 - radius];
      return { kind: "box", x, y, width: 2 * radius, height: 2 * radius, radius, ...paint };
    }),
  );
}

/** @param {string} path @returns {Line} */
const line = (path) => ({ kind: "line", path, colour: "#8f8c85", opacity: 1 });

/** @param {Element} whole */
function bracket(whole) {
  const { left, right, bottom } = boundsOf(whole);
  return line(`M${left + 3} ${bottom}v-3H${right - 5}v3`);
}

/** @param {Element} node */
function branches(node) {
  const from = boundsOf(node);
  return [...(node.nextElementSibling?.querySelectorAll(":scope > li > .node") ?? [])].map(
    (child) => {
      const to = boundsOf(child);
      return line(
        `M${from.x + from.width / 2} ${from.bottom}V${to.top - 8}H${to.x + to.width / 2}V${to.top}`,
      );
    },
  );
}

/** @param {HTMLElement} root @returns {Generator<Words>} */
function* textsIn(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const parent = /** @type {Element} */ (node.parentElement);
    const text = node.textContent ?? "";
    if (!text.trim() || parent.closest(".unseen") || !isShown(parent)) continue;
    const range = new Range();
    range.selectNodeContents(node);
    const { x, y, width, height } = boundsOf(range);
    const { fontSize, color } = getComputedStyle(parent);
    const size = Number.parseFloat(fontSize);
    const font = { size, weight: "400", family: '"JetBrains Mono", Menlo, Consolas, monospace' };
    yield {
      kind: "text",
      text,
      x,
      y: y + height / 2 + size * 0.36,
      width,
      ...font,
      ...paintOf(color),
    };
  }
}
