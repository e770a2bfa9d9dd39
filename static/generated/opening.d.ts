// The build writes opening.js: what bpelab.web.opening.answers returns.

// biome-ignore lint/suspicious/noExplicitAny: its shape is that of the engine's JSON replies
declare const answers: any;
export default answers;
