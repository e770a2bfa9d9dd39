// Checks a file against the hash that the build gave it.

/**
 * Only a secure context can do this, and only a secure context can keep files.
 * @param {BufferSource} bytes
 * @param {string} hash the start of a SHA-256, in hexadecimal
 */
export async function hasHash(bytes, hash) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  const digits = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0"));
  return digits.join("").startsWith(hash);
}
