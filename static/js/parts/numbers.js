// Numbers and plurals in sentences.

const grouped = new Intl.NumberFormat("en-US");
/** @type {Intl.NumberFormat[]} by digits; they are slow to make */
const decimals = [];

/** @param {number} value */
export const number = (value) => grouped.format(value);

/** @param {number} value @param {number} digits after the point */
export function decimal(value, digits) {
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  decimals[digits] ??= new Intl.NumberFormat("en-US", options);
  return decimals[digits].format(value);
}

/** @param {number} count @param {string} noun @param {string} nouns */
export const plural = (count, noun, nouns = `${noun}s`) => (count === 1 ? noun : nouns);

/** @param {number} count @param {string} noun @param {string} [nouns] */
export const counted = (count, noun, nouns) => `${number(count)} ${plural(count, noun, nouns)}`;

/** @param {number} count */
export function times(count) {
  if (count === 1) return "once";
  return count === 2 ? "twice" : `${number(count)} times`;
}

/** @param {number} share from 0 to 1 */
export function percent(share) {
  if (share > 0 && share < 0.001) return "under 0.1%";
  if (share >= 0.995 && share < 1) return "over 99%";
  return `${decimal(share * 100, share === 0 || share >= 0.1 ? 0 : 1)}%`;
}
