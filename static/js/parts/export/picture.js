// Turns the token strip or a merge tree into an SVG or a PNG, from where the page has drawn it.

import { shapesOf } from "./shapes.js";

/** @import { Drawing, Shape } from "./shapes.js" */

const SVG = "http://www.w3.org/2000/svg";
const SHARPNESS = 3;
const LARGEST_SIDE = 16_000; // pixels; a canvas takes little more

/** @param {HTMLElement} element @param {"svg" | "png"} format @returns {Promise<Blob>} */
export async function picture(element, format) {
  await document.fonts.ready;
  element.classList.add("measured"); // lines that are out of view have no place until then
  const drawing = shapesOf(element);
  element.classList.remove("measured");
  if (drawing.shapes.length === 0) throw new Error("There are no tokens to draw. Type some text.");
  return format === "svg" ? asSvg(drawing) : asPng(drawing);
}

/** Built as a document, so that a user's text can never become markup. @param {Drawing} drawing */
function asSvg({ left, top, width, height, paper, shapes }) {
  const root = element("svg", {
    width,
    height,
    viewBox: [left, top, width, height].map(short).join(" "),
  });
  root.append(
    element("rect", { x: left, y: top, width, height, fill: paper }),
    ...shapes.map(svgShape),
  );
  return new Blob([new XMLSerializer().serializeToString(root)], { type: "image/svg+xml" });
}

/** @param {Shape} shape */
function svgShape(shape) {
  const paint = { fill: shape.colour, opacity: shape.opacity };
  if (shape.kind === "line") {
    return element("path", { d: shape.path, fill: "none", stroke: shape.colour });
  }
  const { x, y, width } = shape;
  if (shape.kind === "box") {
    return element("rect", { x, y, width, height: shape.height, rx: shape.radius, ...paint });
  }
  const font = {
    "font-family": shape.family,
    "font-size": shape.size,
    "font-weight": shape.weight,
  };
  const text = element("text", { x: x + width / 2, y, "text-anchor": "middle", ...font, ...paint });
  text.textContent = shape.text.replace(/[\ufffe\uffff]/g, "\ufffd"); // XML has no place for these
  return text;
}

/** @param {string} name @param {Record<string, string | number>} attributes */
function element(name, attributes) {
  const made = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) {
    made.setAttribute(key, typeof value === "number" ? short(value) : value);
  }
  return made;
}

/** @param {number} value */
const short = (value) => `${Number(value.toFixed(2))}`;

/** @param {Drawing} drawing @returns {Promise<Blob>} */
function asPng({ left, top, width, height, paper, shapes }) {
  const scale = Math.min(SHARPNESS, LARGEST_SIDE / Math.max(width, height));
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = paper;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
  pen.textAlign = "center";
  for (const shape of shapes) paint(pen, shape);
  return canvas.convertToBlob();
}

/** @param {OffscreenCanvasRenderingContext2D} pen @param {Shape} shape */
function paint(pen, shape) {
  pen.fillStyle = pen.strokeStyle = shape.colour;
  pen.globalAlpha = shape.opacity;
  if (shape.kind === "line") {
    pen.stroke(new Path2D(shape.path));
  } else if (shape.kind === "box") {
    pen.beginPath();
    pen.roundRect(shape.x, shape.y, shape.width, shape.height, shape.radius);
    pen.fill();
  } else {
    pen.font = `${shape.weight} ${shape.size}px ${shape.family}`;
    pen.fillText(shape.text, shape.x + shape.width / 2, shape.y);
  }
}
