// IndexedDB, for what is too large for localStorage. docs/links.md describes what is stored.

/**
 * Gives a function that makes one request of a store. That rejects when storage is full,
 * forbidden or stuck.
 * @template {string} Store
 * @param {string} database
 * @param {readonly Store[]} stores
 * @param {number} usualPatience in milliseconds
 * @returns {(name: Store, mode: IDBTransactionMode, act: (store: IDBObjectStore) => IDBRequest, patience?: number) => Promise<any>}
 */
export function storesOf(database, stores, usualPatience) {
  return (name, mode, act, patience = usualPatience) =>
    new Promise((resolve, reject) => {
      setTimeout(reject, patience);
      const opening = indexedDB.open(database, 1);
      opening.onerror = reject;
      opening.onupgradeneeded = () => {
        for (const store of stores) opening.result.createObjectStore(store);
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

/** The user's own things. */
export const withStore = storesOf("bpelab", ["texts", "tokenizers"], 10_000);
