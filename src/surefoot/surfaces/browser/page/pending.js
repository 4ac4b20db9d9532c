// The work that the page still has under way: its own loading, requests, and short timers.

const SHORT_TIMER = 999; // debouncing, mostly
const LONGEST_TIMER = 2500; // may still bring the rest of a list; longer ones hide toasts
const RECHECK = 25; // for what ends with no event
const POLL_GRACE = 250; // a request taken for a poll gets this long to prove that it is none

/** @typedef {{key: string, timer: boolean, slow?: boolean, firm: boolean, path?: string, since: number}} Job  A firm job is never given up on. */
/** @type {Set<Job>} */
const jobs = new Set();
/** Requests made since the last action. The same one again is a poll. @type {Set<string>} */
const asked = new Set();
/** Work known to end: paths that have answered, the requests to them, and timers that were not set again. @type {Set<string>} */
const answered = new Set();
/** Timers that keep firing without adding to the page. @type {Set<string>} */
const idleTimers = new Set();
let changes = 0;
let requests = 0;
/** Has whatever waits in `until` look again. */
let wake = () => {};

const later = window.setTimeout.bind(window);

/** @param {string} key @param {{timer?: boolean, slow?: boolean, firm?: boolean, path?: string}} kind @returns {() => void} to call when it is over */
function begin(key, { timer = false, slow = false, firm = false, path = "" } = {}) {
  const job = { key, timer, slow, firm, path: path.replace(/[^/]*\d[^/]*/g, "*"), since: performance.now() };
  jobs.add(job);
  const end = () => {
    jobs.delete(job);
    wake();
  };
  return timer ? end : () => void later(end); // the page gets a turn to show what arrived
}

/** @param {string} address @param {unknown} body */
function beginRequest(address, body) {
  requests++;
  const path = URL.parse(address, document.baseURI)?.pathname ?? address;
  const key = address.replace(/\d{10,}|0\.\d{8,}/g, "");
  const call = key + (typeof body === "string" ? body.replace(/"id": ?\d+/, "") : "");
  if (asked.has(call) || POLLING_PATH.test(path)) return () => {};
  asked.add(call);
  const end = begin(key, { firm: answered.has(path), path });
  return () => {
    answered.add(path).add(key);
    end();
  };
}

function watchRequests() {
  const { fetch } = window;
  window.fetch = (resource, options) => {
    const end = beginRequest(resource instanceof Request ? resource.url : String(resource), options?.body);
    return fetch(resource, options).finally(end);
  };
  for (const name of /** @type {const} */ (["json", "text"])) {
    const read = Response.prototype[name];
    Response.prototype[name] = function () {
      return read.call(this).finally(begin(`body of ${this.url}`, { path: URL.parse(this.url)?.pathname }));
    };
  }
  /** @type {WeakMap<XMLHttpRequest, string>} */
  const addresses = new WeakMap();
  const { open, send } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.open = function (/** @type {any[]} */ ...given) {
    addresses.set(this, String(given[1]));
    Reflect.apply(open, this, given);
  };
  XMLHttpRequest.prototype.send = function (body) {
    this.addEventListener("loadend", beginRequest(addresses.get(this) ?? "", body), { once: true });
    send.call(this, body);
  };
}

/** The path of each call that has no answer yet, and for how many milliseconds. The oldest comes last. */
function waitingCalls() {
  const calls = [...jobs].filter((job) => job.path).reverse();
  return calls.map(({ path, since }) => [path, Math.round(performance.now() - since)]);
}

const sizeOfPage = () => document.getElementsByTagName("*").length;

/** A timer that typing sets may bring a search, so it never counts as idle, whatever like timers have done. */
const beginAfterTyping = (delay = 0) =>
  begin("a pause in the typing", { timer: true, slow: Number(delay) > SHORT_TIMER, firm: true });
const isTyping = () => /^(input|keydown|keyup)$/.test(window.event?.type ?? "");

function watchTimers() {
  const { clearTimeout, setInterval } = window;
  /** @type {Map<unknown, () => void>} */
  const ends = new Map();
  /** @type {Map<string, {size: number, idle: number}>} */
  const history = new Map();
  /** @param {unknown} id */
  const end = (id) => {
    ends.get(id)?.();
    ends.delete(id);
  };
  window.setTimeout = (handler, delay, ...given) => {
    if (typeof handler !== "function" || Number(delay) > LONGEST_TIMER) return later(handler, delay, ...given);
    if (isTyping()) {
      const id = later(() => {
        end(id);
        handler.apply(window, given);
      }, delay);
      ends.set(id, beginAfterTyping(delay));
      return id;
    }
    const key = `timer ${Number(delay) || 0} ${digest(String(handler).slice(0, 200))}`;
    const slow = Number(delay) > SHORT_TIMER;
    const run = () => {
      handler.apply(window, given);
      if (!answered.has(key) && ![...jobs].some((job) => job.key === key)) answered.add(key);
    };
    const id = later(() => {
      end(id);
      if (!Number(delay) || idleTimers.has(key)) return run();
      const [size, sent] = [sizeOfPage(), requests];
      const past = history.get(key);
      const idle = past && size <= past.size ? past.idle + 1 : 0;
      history.set(key, { size, idle });
      if (idle >= 3) idleTimers.add(key);
      // A slow timer that neither fetches nor adds anything is not worth its wait a second time.
      if (slow) {
        const judged = begin(key, { timer: true, slow });
        later(() => {
          if (requests === sent && sizeOfPage() <= size) idleTimers.add(key);
          judged();
        }, 50);
      }
      run();
    }, delay);
    ends.set(id, begin(key, { timer: true, slow }));
    return id;
  };
  // RxJS waits for a pause in the typing with an interval, which it clears at the first tick.
  window.setInterval = (handler, delay, ...given) => {
    const id = setInterval(handler, delay, ...given);
    if (isTyping() && Number(delay) <= LONGEST_TIMER) {
      ends.set(id, beginAfterTyping(delay));
      later(() => end(id), Number(delay) + RECHECK);
    }
    return id;
  };
  window.clearInterval = window.clearTimeout = (id) => {
    end(id);
    clearTimeout(id);
  };
}

/** React draws a large change in slices, each begun by an empty message to itself. Ours arrives just after that. */
function watchSlices() {
  const { postMessage } = MessagePort.prototype;
  const { port1, port2 } = new MessageChannel();
  /** @type {(() => void)[]} */
  const ends = [];
  port1.onmessage = () => ends.shift()?.();
  MessagePort.prototype.postMessage = function (/** @type {any[]} */ ...given) {
    Reflect.apply(postMessage, this, given);
    if (given[0] !== null) return;
    ends.push(begin("a slice of drawing", { timer: true }));
    postMessage.call(port2, null);
  };
}

function watchLoading() {
  // A page that is leaving answers no calls until the next has come. A frame does, with what it showed before.
  if (window !== window.top) addEventListener("beforeunload", () => void begin("a frame's next page"));
  // A form begins to leave only a moment after it is submitted.
  addEventListener("submit", (event) => event.defaultPrevented || later(begin("a form's next page"), 400));
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  new MutationObserver(() => {
    changes++;
    wake();
  }).observe(document, everything);
  document.addEventListener("readystatechange", () => wake());
}

/** Read from the document, since a sandboxed frame has no events. @returns {Job[]} */
function loadingJobs() {
  const job = {
    key: "the page's pictures and frames",
    timer: false,
    firm: document.readyState === "loading",
    since: 0,
  };
  return document.readyState === "complete" ? [] : [job];
}

/** @param {{background: string[], polls: string[], choosing: boolean}} hints  `background` work has been found never to end */
function pendingJobs({ background, polls, choosing }) {
  if (window !== window.top && !innerWidth) return []; // a hidden frame
  return [...jobs, ...loadingJobs()].filter(({ key, timer, slow, firm, path, since }) => {
    if (path && polls.includes(path)) return false;
    if (timer) return (choosing || !slow) && !idleTimers.has(key) && !background.includes(key);
    return firm || !background.includes(key) || (since > 0 && performance.now() - since < POLL_GRACE);
  });
}

/** @param {() => boolean} ready @param {number} milliseconds */
async function until(ready, milliseconds) {
  const deadline = performance.now() + milliseconds;
  while (!ready() && performance.now() < deadline) {
    await new Promise((resolve) => {
      wake = () => {
        wake = () => {};
        later(resolve); // in a task of its own, so that the page first finishes what it is doing
      };
      later(resolve, RECHECK);
    });
  }
}
