// Starts a module in a worker that inherits the page's security policy, as only one made from a
// blob does. The import is dynamic because Firefox sends a static one past the service worker,
// which fails offline.

/** Messages wait until the module has set `onmessage`. @param {URL} module */
export function startWorker(module) {
  const source = `const loaded = import(${JSON.stringify(module)});
    loaded.catch(reportError);
    onmessage = (event) => loaded.then(() => onmessage(event), () => {});`;
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const worker = new Worker(url, { type: "module" });
  worker.addEventListener("message", () => URL.revokeObjectURL(url), { once: true });
  return worker;
}
