// The build writes opening.js: what bpelab.web.opening.answers returns.

declare const opening: import("./protocol.js").Opening;
export default opening;
