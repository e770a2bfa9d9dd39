// Imports only point down, and never in a circle. esbuild says what imports what.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const STATIC = fileURLToPath(new URL("../../static", import.meta.url));
const LAYERS = [
  /^js\/(main|early|guard)\.js$/,
  /^js\/views\//,
  /^js\/parts\//,
  /^js\/engine\//,
  /^js\/state\//,
  /^js\/runtime\//,
  /^(js\/(lit|database)\.js|lessons\/(contents|terms)\.js|generated\/.*)$/,
];

const { inputs } = buildSync({
  absWorkingDir: STATIC,
  entryPoints: readdirSync(join(STATIC, "js"), { recursive: true })
    .filter((name) => name.endsWith(".js"))
    .map((name) => `./js/${name}`),
  bundle: true,
  packages: "external",
  format: "esm",
  splitting: true,
  outdir: "unwritten",
  write: false,
  metafile: true,
}).metafile;

const importsOf = (path) =>
  inputs[path].imports.filter((each) => !each.external).map((each) => each.path);
const layerOf = (path) => LAYERS.findIndex((pattern) => pattern.test(path));

test("imports point down", () => {
  assert.ok(importsOf("js/main.js").includes("js/views/page.js"));
  for (const path of Object.keys(inputs)) {
    assert.notEqual(layerOf(path), -1, `${path} is in no layer`);
    for (const target of importsOf(path)) {
      assert.ok(layerOf(target) >= layerOf(path), `${path} imports ${target}`);
    }
  }
});

test("no module imports itself by way of others", () => {
  const cleared = new Set();
  function visit(path, trail) {
    assert.ok(!trail.includes(path), [...trail, path].join(" → "));
    if (cleared.has(path)) return;
    for (const target of importsOf(path)) visit(target, [...trail, path]);
    cleared.add(path);
  }
  for (const path of Object.keys(inputs)) visit(path, []);
});
