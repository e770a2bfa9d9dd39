// Evaluated in a page whose Python has started, this waits until a snapshot has been stored.

(async () => {
  const resultOf = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  const database = await resultOf(indexedDB.open("bpelab-engine"));
  try {
    for (let turn = 0; turn < 600; turn++) {
      const store = database.transaction("installed").objectStore("installed");
      if (await resultOf(store.count(IDBKeyRange.lowerBound("snapshot")))) return true;
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  } finally {
    database.close();
  }
  throw new Error("The page has stored no snapshot of Python.");
})();
