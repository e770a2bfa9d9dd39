// IndexedDB, for what is too large for localStorage. docs/links.md describes what is stored.

const PATIENCE_MS = 10_000;

/**
 * Rejects when storage is full, forbidden or stuck.
 * @param {"texts" | "tokenizers"} name
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest} act
 * @returns {Promise<any>}
 */
export function withStore(name, mode, act) {
  return new Promise((resolve, reject) => {
    setTimeout(reject, PATIENCE_MS);
    const opening = indexedDB.open("bpelab", 1);
    opening.onerror = reject;
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("texts");
      opening.result.createObjectStore("tokenizers");
    };
    opening.onsuccess = () => {
      try {
        const transaction = opening.result.transaction(name, mode);
        const request = act(transaction.objectStore(name));
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = reject;
      } catch (error) {
        reject(error);
      } finally {
        opening.result.close();
      }
    };
  });
}
