// A line or two over one axis.

import { html, styleMap, svg } from "../lit.js";

const short = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

/** Round values from 0 up to at least `top`. @param {number} top */
function ticks(top) {
  const unit = 10 ** Math.floor(Math.log10((top || 1) / 4));
  const step = unit * ([1, 2, 5, 10].find((each) => each * unit * 5 >= top) ?? 10);
  return Array.from({ length: Math.ceil((top || 1) / step) + 1 }, (_, at) => at * step);
}

/**
 * @param {string} title
 * @param {string} across what the horizontal axis counts
 * @param {number[]} xs
 * @param {{name: string, values: number[]}[]} series
 */
export function lineChart(title, across, xs, series) {
  const columns = ticks(Math.max(...xs));
  const rows = ticks(Math.max(...series.flatMap(({ values }) => values)));
  const x = (/** @type {number} */ value) => (value / (columns.at(-1) ?? 1)) * 100;
  const y = (/** @type {number} */ value) => 100 - (value / (rows.at(-1) ?? 1)) * 100;
  const ends = series.map(
    ({ name, values }) =>
      `${name}: ${short.format(values[0])} to ${short.format(values.at(-1) ?? 0)}`,
  );
  return html`<figure class="chart">
    <figcaption><b>${title}</b>${ends.map((end, at) => html` <span class="series-${at}">${end}</span>`)}</figcaption>
    <div class="plot" aria-hidden="true">
      <svg viewBox="0 0 100 100" preserveAspectRatio="none">
        ${rows.map((row) => svg`<path class="grid" d="M0 ${y(row)}H100" />`)}
        ${series.map(({ values }, at) => svg`<path class="series-${at}" d="M${values.map((value, index) => `${x(xs[index])} ${y(value)}`).join("L")}" />`)}
      </svg>
      ${rows.map((row) => html`<span class="y" style=${styleMap({ top: `${y(row)}%` })}>${short.format(row)}</span>`)}
      ${columns.map((column) => html`<span class="x" style=${styleMap({ left: `${x(column)}%` })}>${short.format(column)}</span>`)}
    </div>
    <p class="note">${across}</p>
  </figure>`;
}
