// What the browser surface calls.

/** How many changes the last look saw, if the page was at rest then. */
let changesSeen = -1;

/** @param {{wanted: string[], records: boolean, calm: boolean, choosing: boolean, days: boolean, again: boolean, unsettled: boolean, background: string[], polls: string[], charset: string}} hints */
async function observe(hints) {
  if (window === window.top) {
    // Only the page sets the pace: a frame may have no timers to wait with.
    if (hints.again) await until(() => changes !== changesSeen, 50);
    await until(() => !pendingJobs(hints).some((job) => hints.calm || !job.timer), 200);
  }
  const pending = pendingJobs(hints);
  const loading = pending.some((job) => !job.timer);
  const isSettled = !loading && !(hints.calm && pending.length);
  changesSeen = isSettled ? changes : -1;
  charsetReported = hints.charset;
  const screen = {
    ...(isSettled || hints.unsettled ? collect(hints, null) : {}),
    loading,
    ticking: pending.some((job) => job.timer),
  };
  return serialise({
    document: documentId,
    screen,
    lingering: pending.filter((job) => !job.firm).map((job) => job.key),
    idle: [...idleTimers],
    answered: hints.background.filter((key) => answered.has(key)),
  });
}

/** Texts pass through Playwright in half the time that objects do. @param {Parameters<typeof arm>[0]} action */
const armAsJson = (action) => serialise(arm(action));

watchRequests();
watchTimers();
watchSlices();
watchLoading();
guardEvents();
Object.defineProperty(window, "__surefoot", {
  value: { observe, arm: armAsJson, disarm, focusSegment, aimDrop, nextPaint, release },
});
