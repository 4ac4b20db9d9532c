// What the browser's own hold on requests cannot see: WebSocket messages, and the encoding in which a form is posted.

/** Frames that only keep a connection open, as each protocol defines them. */
const KEEP_ALIVE = [
  /^([235X]|[23]probe|40|p[io]ng)$/, // Engine.IO, Atmosphere
  /^(\{"type":6\}\p{Cc}|\p{Cc}.\p{Cc})$/u, // SignalR
  /^\[null,"\d+","phoenix","heartbeat",\{\}\]$/,
  /^\W*(msg|type)\W+p[io]ng\W*$/, // DDP, graphql-ws
];
const ANSWER_GRACE = 500;

/** @param {string} kind @param {string} url @param {string} text */
const tellGate = (kind, url, text) => withPlainJson(() => __surefootTraffic(kind, url, text));

/** @param {unknown} data */
async function messageText(data) {
  return typeof data === "string" ? data : new Blob([/** @type {BlobPart} */ (data)]).text();
}

/** Each message waits, in its turn, for the gate. */
function holdMessages() {
  const { send } = WebSocket.prototype;
  /** @type {WeakMap<WebSocket, Promise<void>>} */
  const turns = new WeakMap();
  WebSocket.prototype.send = function (given) {
    if (this.readyState !== WebSocket.OPEN) return send.call(this, given);
    // The caller may fill its buffer again before this message has had its turn.
    const data = typeof given === "string" ? given : new Blob([/** @type {BlobPart} */ (given)]);
    const end = begin(`a message to ${this.url}`);
    const answered = async (/** @type {MessageEvent} */ event) => {
      await tellGate("received", this.url, await messageText(event.data));
      end();
    };
    // The gate is asked at once, so that a recording has the message beside the act that caused it.
    const verdict = messageText(data).then(async (text) => {
      const idle = KEEP_ALIVE.some((frame) => frame.test(text));
      return { idle, admitted: idle || (await tellGate("message", this.url, text).catch(() => false)) };
    });
    const pass = async () => {
      const { idle, admitted } = await verdict;
      if (admitted && !idle) this.addEventListener("message", answered, { once: true });
      if (admitted) send.call(this, data);
      later(end, admitted && !idle ? ANSWER_GRACE : 0);
    };
    turns.set(this, (turns.get(this) ?? Promise.resolve()).then(pass).catch(end));
  };
}

let charsetReported = "";

/** @param {Event} event */
function reportCharset({ target }) {
  const form = target instanceof HTMLFormElement ? target : /** @type {HTMLInputElement} */ (target).form;
  const charset = form && (form.acceptCharset.split(/[\s,]+/)[0] || document.characterSet);
  if (!charset || charset === charsetReported) return;
  charsetReported = charset;
  tellGate("charset", "", charset).catch(() => {});
}

// While a person teaches, the recorder's script runs beside the replay's.
if ("__surefootTraffic" in window && !("__surefootHolding" in window)) {
  Object.defineProperty(window, "__surefootHolding", { value: true });
  holdMessages();
  for (const type of ["focusin", "formdata"]) addEventListener(type, reportCharset, true);
}
