// The page fills this cache, and the service worker removes from it what no release needs.

/** @param {URL} site */
export const vocabularyCache = (site) => caches.open(`bpelab vocabularies ${site.pathname}`);
