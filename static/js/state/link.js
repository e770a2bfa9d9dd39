// The link format, version 1. docs/links.md describes it; links once made must always open.

import { CONTENTS } from "../../lessons/contents.js";
import { LINK_KEYS, LINKED } from "./fields.js";

/** @import { Linked } from "./fields.js" */

const VERSION = 1;
const PLAIN_UP_TO = 400; // characters
const MOST_UNPACKED = 2_000_000; // bytes

const NUMBERS = new Set(
  "merges limit vocab_size min_count token token_at dice size seed steps category budget width".split(
    " ",
  ),
);
/** @type {Record<string, RegExp | undefined>} Python checks the values that it is given. */
const SHAPES = {
  view: /^(tokenize|train|compare|learn)$/,
  show: /^(tokens|ids|rows)$/,
  embed: /^(|tokens|tree|letters|train|compare|lesson)$/,
  algorithm: /^(bpe|wordpiece|unigram)$/,
  order: /^(id|longest|unreached)$/,
  question: /^(split|diverge|languages|audit|size|swap|fit|stop)$/,
  take: /^(\d{1,9}-\d{1,9}-\d{1,9}(\.(?!$)|$))*$/,
  tokenizer: /^.{1,200}$/,
  corpus: /^[\w-]{1,40}$/,
};
const REMEDY = "Ask for the link again, and copy all of it.";

/** A lesson has defaults of its own. @param {Partial<Linked>} values @returns {Linked} */
export function defaultsFor({ view, lesson = "" }) {
  return { ...LINKED, ...(view === "learn" && CONTENTS[lesson]?.setUp) };
}

/** Only what differs from the defaults, and the keys in `always`.
 * @param {Partial<Linked>} values @param {readonly string[]} always */
export function write(values, always = []) {
  const params = new URLSearchParams({ v: String(VERSION) });
  const defaults = defaultsFor(values);
  for (const key of LINK_KEYS) {
    if (values[key] === defaults[key] && !always.includes(key)) continue;
    const value = key === "merges" && values.merges === null ? "all" : values[key];
    if (value == null) continue;
    params.set(key, typeof value === "boolean" ? String(Number(value)) : String(value));
  }
  return params.toString();
}

/** A long fragment, compressed if that makes it shorter. @param {string} fragment */
export async function pack(fragment) {
  if (fragment.length > MOST_UNPACKED) {
    throw new Error("This is too much for a link, which holds 2 MB. Send the text as a file.");
  }
  if (fragment.length <= PLAIN_UP_TO) return fragment;
  const stream = new Blob([fragment]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const z = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const packed = `v=${VERSION}&z=${z}`;
  return packed.length < fragment.length ? packed : fragment;
}

/**
 * Never throws: what can be understood is used, and `problem` tells of the rest.
 * @param {string} fragment
 * @returns {Promise<{values: Partial<Linked>, problem: string}>}
 */
export async function read(fragment) {
  let params = new URLSearchParams(fragment);
  if (!fragment) return { values: {}, problem: "" };
  try {
    checkVersion(params.get("v"));
    const packed = params.get("z");
    if (packed !== null) params = new URLSearchParams(`${params}&${await unpack(packed)}`);
  } catch (error) {
    return { values: {}, problem: /** @type {Error} */ (error).message };
  }
  const given = LINK_KEYS.filter((key) => params.has(key));
  const parsed = given.map((key) => [key, parse(key, params.get(key) ?? "")]);
  const bad = parsed.filter(([, value]) => value === undefined).map(([key]) => key);
  return {
    values: Object.fromEntries(parsed.filter(([, value]) => value !== undefined)),
    problem: bad.length
      ? `Part of this link is damaged (${bad.join(", ")}) and was left out. ${REMEDY}`
      : "",
  };
}

/** @param {string | null} version */
function checkVersion(version) {
  if (!/^[1-9]\d*$/.test(version ?? "")) {
    throw new Error(`This link is damaged: it should begin with #v=${VERSION}. ${REMEDY}`);
  }
  if (Number(version) > VERSION) {
    throw new Error(
      "This link was made by a newer BPE Lab, so it was not opened. Reload the page while " +
        "online, or open the link on the site that made it.",
    );
  }
}

/** @param {keyof Linked} key @param {string} text @returns {unknown} undefined if it is bad */
function parse(key, text) {
  if (key === "merges" && text === "all") return null;
  if (NUMBERS.has(key)) return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
  if (typeof LINKED[key] === "boolean") {
    return /^(1|true|0|false)$/.test(text) ? text === "1" || text === "true" : undefined;
  }
  return (SHAPES[key]?.test(text) ?? true) ? text : undefined;
}

/** @param {string} packed */
async function unpack(packed) {
  /** @type {BlobPart[]} */
  const parts = [];
  let size = 0;
  try {
    const binary = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    const reader = stream.getReader();
    while (size <= MOST_UNPACKED) {
      const { done, value } = await reader.read();
      if (done) return await new Blob(parts).text();
      parts.push(value);
      size += value.length;
    }
    await reader.cancel();
  } catch {
    throw new Error(`This link is damaged, perhaps cut short. ${REMEDY}`);
  }
  throw new Error("This link unpacks to more than 2 MB, so it was not opened. Ask for a file.");
}
