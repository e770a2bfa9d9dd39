// Runs before any script of a page under measurement, and watches it from outside.

(() => {
  const probe = {
    /** @type {number[]} */ longTasks: [],
    /** @type {number[]} how long each call kept Python busy */ calls: [],
    workers: 0,
  };
  globalThis.probe = probe;

  /** The end of the frame that is being made, or else of the next. */
  const painted = () =>
    new Promise((resolve) => {
      // A new observer is told once, after layout. A message then waits for the paint.
      const observer = new ResizeObserver(() => {
        observer.disconnect();
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(performance.now());
        port2.postMessage(0);
      });
      observer.observe(document.documentElement);
    });

  /** When the page first passes a test. @param {() => unknown} test */
  const when = (test) =>
    new Promise((resolve) => {
      const look = () => {
        if (!test()) return;
        observer.disconnect();
        resolve(performance.now());
      };
      const observer = new MutationObserver(look);
      observer.observe(document, { subtree: true, childList: true, attributes: true });
      look();
    });

  const chips = () => document.querySelectorAll("#tokens [data-token-id]");
  const ids = () => Array.from(chips(), (chip) => chip.dataset.tokenId).join();
  const isBusy = () => document.querySelector("[aria-busy=true]");

  probe.ready = when(() => document.documentElement?.dataset.engine === "ready");
  probe.firstTokens = when(() => chips().length).then(painted);
  probe.settled = async () => {
    await probe.ready;
    do await when(() => !isBusy()).then(painted);
    while (isBusy());
  };

  /** Times the next input, which must change the tokens. */
  probe.watchInput = () => {
    const before = ids();
    const input = new Promise((resolve) => {
      addEventListener("input", (event) => resolve(event.timeStamp), { capture: true, once: true });
    });
    const shown = when(() => ids() !== before).then(painted);
    probe.wait = Promise.all([input, shown]).then(([start, end]) => end - start);
  };

  /** Each text in turn, as soon as Python has answered for the last. @param {string[]} texts */
  probe.edit = async (texts) => {
    const box = document.querySelector("textarea[aria-label=Text]");
    for (const text of texts) {
      box.value = text;
      box.dispatchEvent(new Event("input", { bubbles: true }));
      do
        await new Promise((resolve) => {
          onReply = resolve;
        });
      while (calledAt);
    }
  };

  new PerformanceObserver((list) => {
    probe.longTasks.push(...list.getEntries().map((entry) => entry.duration));
  }).observe({ type: "longtask" });

  let calledAt = 0;
  let onReply = () => {};
  globalThis.Worker = class extends Worker {
    constructor(...given) {
      super(...given);
      probe.workers++;
      this.addEventListener("message", ({ data }) => {
        if (data.type !== "reply") return;
        probe.calls.push(performance.now() - calledAt);
        calledAt = 0;
        // Only after the page has heard it too, and has perhaps called again.
        scheduler.postTask(onReply);
      });
    }

    postMessage(message, ...rest) {
      if (message.request) calledAt = performance.now();
      super.postMessage(message, ...rest);
    }
  };

  // The worker starts from a blob, so this runs in it before Python does.
  function exposeMemory() {
    const { instantiateStreaming } = WebAssembly;
    WebAssembly.instantiateStreaming = async (source, imports) => {
      const made = await instantiateStreaming(source, imports);
      const parts = [...Object.values(made.instance.exports), ...Object.values(imports.env)];
      globalThis.wasmMemory ??= parts.find((part) => part instanceof WebAssembly.Memory);
      return made;
    };
  }
  globalThis.Blob = new Proxy(Blob, {
    construct(Native, [parts, options]) {
      const isScript = options?.type === "text/javascript";
      return new Native(isScript ? [...parts, `(${exposeMemory})();`] : parts, options);
    },
  });
})();
