// The views that load on first use.

import { lazy } from "../parts/lazy.js";

export const withTrain = lazy(() => import("./train/train.js"));
export const withCompare = lazy(() => import("./compare/compare.js"));
export const withLearn = lazy(() => import("./learn/learn.js"));
export const withWord = lazy(() => import("./learn/strawberry/word.js"));
