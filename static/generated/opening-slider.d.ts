// The build writes opening-slider.js: see LAZY_FILES in bpelab.web.opening.

declare const recordings: import("./protocol.js").SliderRecording[];
export default recordings;
