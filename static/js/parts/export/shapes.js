// Measures drawn tokens as plain boxes, lines and text, which any slide program can show.

/** @typedef {{colour: string, opacity: number}} Paint */
/** @typedef {{x: number, y: number, width: number}} Place for text, `y` is the baseline */
/** @typedef {{size: number, weight: string, style: string, family: string}} Font */
/** @typedef {Paint & Place & {kind: "box", height: number, radius: number}} Box */
/** @typedef {Paint & Place & Font & {kind: "text", text: string, direction: CanvasDirection}} Words */
/** @typedef {Paint & {kind: "line", path: string, thickness: number, dashes: number[]}} Line */
/** @typedef {Box | Words | Line} Shape */
/** @typedef {{left: number, top: number, width: number, height: number, paper: string, shapes: Shape[]}} Drawing */

const MARGIN = 12;
const CAPTION_SIZE = 11;
const CAPTION_PITCH = 16;
const DASHES = [4, 3];
const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
);
/** @type {Map<string, Paint>} */
const paints = new Map();

/** @param {HTMLElement} root @param {string[]} caption its lines @returns {Drawing} */
export function drawingOf(root, caption) {
  for (const animation of root.getAnimations({ subtree: true })) animation.finish();
  /** @param {string} selector */
  const all = (selector) => [...root.querySelectorAll(selector)].filter(isShown);
  const edges = all(".chip, .rank, .whole, .characters > span").map(boundsOf);
  const left = Math.min(...edges.map((each) => each.left));
  const top = Math.min(...edges.map((each) => each.top));
  const bottom = Math.max(...edges.map((each) => each.bottom));
  const below = caption.map((text, at) =>
    captionLine(text, left, bottom + (at + 1.2) * CAPTION_PITCH),
  );
  const right = Math.max(...[...edges, ...below].map(({ x, width }) => x + width));
  return {
    left: left - MARGIN,
    top: top - MARGIN,
    width: right - left + 2 * MARGIN,
    height: (below.at(-1)?.y ?? bottom) - top + 2 * MARGIN,
    paper: paintOf(getComputedStyle(document.body).backgroundColor).colour,
    shapes: [
      ...all("li > .node:has(+ ul)").flatMap(branches),
      ...all(".whole, .characters > span").map(bracket),
      ...all(".face, .space, .mark, .byte").flatMap(tiles),
      ...all(".face").flatMap(outline),
      ...all(".space").flatMap(dots),
      ...textsIn(root),
      ...below,
    ],
  };
}

/** As CSS and a canvas write it. @param {Font} font */
export const fontOf = ({ style, weight, size, family }) => `${style} ${weight} ${size}px ${family}`;

/** @param {Element} element */
const isShown = (element) => element.getClientRects().length > 0 && !element.closest(".ghosts");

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
  const paint = paintOf(style.backgroundColor);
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

/** @param {Element} element @returns {Line[]} */
function outline(element) {
  const { outlineStyle, outlineColor, outlineWidth } = getComputedStyle(element);
  if (outlineStyle === "none") return [];
  const { left, top, right, bottom } = boundsOf(element);
  const path = `M${left + 1} ${top + 1}H${right - 1}V${bottom - 1}H${left + 1}Z`;
  const thickness = Number.parseFloat(outlineWidth);
  return [{ ...line(path, outlineStyle), ...paintOf(outlineColor), thickness }];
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

/** @param {string} path @param {string} style as CSS names a border's @returns {Line} */
function line(path, style = "solid") {
  const dashes = style === "dashed" ? DASHES : [];
  return { kind: "line", path, dashes, thickness: 1, colour: "#8f8c85", opacity: 1 };
}

/** @param {Element} whole */
function bracket(whole) {
  const { left, right, bottom } = boundsOf(whole);
  return line(`M${left + 3} ${bottom}v-3H${right - 5}v3`);
}

/** @param {Element} node */
function branches(node) {
  const from = boundsOf(node);
  const children = [...(node.nextElementSibling?.children ?? [])];
  return children.map((child) => {
    const to = boundsOf(/** @type {Element} */ (child.firstElementChild));
    const path = `M${from.x + from.width / 2} ${from.bottom}V${to.top - 8}H${to.x + to.width / 2}V${to.top}`;
    return line(path, getComputedStyle(child, "::before").borderTopStyle);
  });
}

/** @param {Element} element @returns {Font} */
function fontIn(element) {
  const { fontSize, fontWeight, fontStyle, fontFamily } = getComputedStyle(element);
  // Few machines have the page's own fonts, and no slide program knows `ui-monospace`.
  const family = fontFamily.replace("ui-monospace", "Menlo, Consolas");
  return { size: Number.parseFloat(fontSize), weight: fontWeight, style: fontStyle, family };
}

/** @param {string} text @param {number} x @param {number} y @returns {Words} */
function captionLine(text, x, y) {
  const font = { ...fontIn(document.body), size: CAPTION_SIZE };
  pen.font = fontOf(font);
  const { width } = pen.measureText(text);
  const paint = { ...paintOf(getComputedStyle(document.body).color), opacity: 0.7 };
  return { kind: "text", text, x, y, width, direction: "ltr", ...font, ...paint };
}

/** @param {HTMLElement} root @returns {Generator<Words>} */
function* textsIn(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const parent = /** @type {Element} */ (node.parentElement);
    if (!node.textContent?.trim() || parent.closest(".unseen") || !isShown(parent)) continue;
    const style = getComputedStyle(parent);
    const direction = /** @type {CanvasDirection} */ (style.direction);
    const look = { ...fontIn(parent), ...paintOf(style.color), direction };
    for (const range of linesOf(/** @type {Text} */ (node))) {
      const { x, y, width, height } = boundsOf(range);
      const baseline = y + height / 2 + look.size * 0.36;
      yield { kind: "text", text: range.toString(), x, y: baseline, width, ...look };
    }
  }
}

/** A range for each line that the browser has wrapped the text onto. @param {Text} node */
function* linesOf(node) {
  let line = new Range();
  line.selectNodeContents(node);
  if (line.getClientRects().length > 1) {
    const character = new Range();
    let lineBottom = Infinity;
    for (const { index, 0: text } of node.data.matchAll(/.\p{M}*/gsu)) {
      character.setStart(node, index);
      character.setEnd(node, index + text.length);
      // Safari adds an empty rectangle at the end of the line before.
      const box = [...character.getClientRects()].findLast(({ width }) => width > 0);
      if (!box) continue;
      if (box.top + box.height / 2 > lineBottom) {
        const next = line.cloneRange();
        next.setStart(node, index);
        line.setEnd(node, index);
        yield line;
        line = next;
      }
      lineBottom = box.bottom;
    }
  }
  yield line;
}
