// The build writes first-training.js: see LAZY_FILES in bpelab.web.opening.

declare const answers: import("./protocol.js").Precomputed[];
export default answers;
