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

  /** When the page first passes a test. @param {() => unknown} test @param {string} [within] */
  const when = (test, within) =>
    new Promise((resolve) => {
      const look = () => {
        if (!test()) return;
        observer.disconnect();
        resolve(performance.now());
      };
      const observer = new MutationObserver(look);
      const root = within ? document.querySelector(within) : document;
      observer.observe(root, { subtree: true, childList: true, attributes: true });
      look();
    });

  const chips = () => document.querySelectorAll("#tokens [data-token-id]");
  const idOf = (/** @type {Element} */ chip) => chip.getAttribute("data-token-id");
  /** Stops at the first difference, since it runs within the time that is measured. */
  const differs = (/** @type {string[]} */ ids) => {
    const now = chips();
    return now.length !== ids.length || ids.some((id, at) => id !== idOf(now[at]));
  };
  const isBusy = () => document.querySelector("[aria-busy=true]");

  probe.ready = when(() => document.documentElement?.dataset.engine === "ready");
  probe.firstTokens = when(() => chips().length).then(painted);
  probe.settled = async () => {
    await probe.ready;
    do await when(() => !isBusy()).then(painted);
    while (isBusy());
  };

  /** @param {string} selector @param {string} value */
  function enter(selector, value) {
    const input = document.querySelector(selector);
    input.value = value;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** Moves the slider to its start as soon as it is there. Gives the time of the new tokens. */
  probe.rewind = async () => {
    await when(() => chips().length && document.querySelector("input[type=range]"));
    const before = Array.from(chips(), idOf);
    enter("input[type=range]", "0");
    const time = await when(() => chips().length && differs(before)).then(painted);
    enter("input[type=range]", document.querySelector("input[type=range]").max);
    return time;
  };

  /** Enters a text as soon as its box is there. Gives the time at which these ids are painted.
   * @param {string} text @param {string[]} ids */
  probe.answer = async (text, ids) => {
    await when(() => document.querySelector("textarea[aria-label=Text]"));
    enter("textarea[aria-label=Text]", text);
    return when(() => !differs(ids)).then(painted);
  };

  /** Times the next input. Once the page has settled, `wait` gives that, or 0 if no id changed. */
  probe.watchInput = () => {
    const before = Array.from(chips(), idOf);
    let [start, isOver] = [0, false];
    const note = (/** @type {Event} */ event) => {
      start = event.timeStamp;
    };
    addEventListener("input", note, { capture: true, once: true });
    const shown = when(() => isOver || (chips().length && differs(before)), "#tokens").then(
      painted,
    );
    probe.sinceInput = () => performance.now() - start;
    probe.wait = async () => {
      isOver = true;
      return differs(before) ? (await shown) - start : 0;
    };
  };

  /** Each text in turn, as soon as Python has answered for the last. Gives the number of calls.
   * @param {string[]} texts */
  probe.edit = async (texts) => {
    const before = probe.calls.length;
    const box = document.querySelector("textarea[aria-label=Text]");
    document.body.style.display = "none"; // still drawn, but painting would take most of the time
    Object.defineProperty(document, "hidden", { value: true, configurable: true }); // waits for no frame
    for (const text of texts) {
      box.value = text;
      box.dispatchEvent(new Event("input", { bubbles: true }));
      do
        await new Promise((resolve) => {
          onReply = resolve;
        });
      while (calledAt);
    }
    document.body.style.display = "";
    delete document.hidden;
    return probe.calls.length - before;
  };

  new PerformanceObserver((list) => {
    probe.longTasks.push(...list.getEntries().map((entry) => entry.duration));
  }).observe({ type: "longtask" });

  let calledAt = 0;
  let onReply = () => {};
  globalThis.Worker = class extends Worker {
    constructor(...given) {
      super(...given);
      this.addEventListener("message", ({ data }) => {
        if (data.type !== "reply") return;
        probe.calls.push(performance.now() - calledAt);
        calledAt = 0;
        // Only after the page has heard it too, and has perhaps called again.
        scheduler.postTask(onReply);
      });
    }

    postMessage(message, ...rest) {
      if (message.module) probe.workers++;
      if (message.request) calledAt = performance.now();
      super.postMessage(message, ...rest);
    }
  };

  // The worker starts from a blob, so this runs in it before Python does.
  function exposeMemory() {
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (module, imports) => {
      const made = await instantiate(module, imports);
      const parts = Object.values({ ...made.exports, ...imports?.env });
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
