// Hands the user a file to keep.

/** @param {string} name @param {Blob | string} content */
export function saveFile(name, content) {
  const href = URL.createObjectURL(typeof content === "string" ? new Blob([content]) : content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}
