// One spelling for each request.

/** JSON with sorted keys and without what is null or false, so equal requests are equal strings.
 * @param {object} request */
export function canonical(request) {
  return JSON.stringify(request, (_, value) => {
    if (!value || typeof value !== "object" || Array.isArray(value)) return value;
    const given = Object.entries(value).filter(([, inner]) => (inner ?? false) !== false);
    return Object.fromEntries(given.sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}
