// Every page works without this. It sends a sheet as soon as it is dropped, and keeps a page that is under way fresh.

export {};

if (new URLSearchParams(location.search).has("token")) history.replaceState(null, "", location.pathname);

for (const form of document.forms) {
  const boxes = [...form.querySelectorAll("input")].filter((box) => box.type === "file");
  for (const box of boxes) {
    box.addEventListener("change", () => {
      const bytes = boxes.flatMap((each) => [...(each.files ?? [])]).reduce((sum, file) => sum + file.size, 0);
      boxes[0].setCustomValidity(bytes > Number(form.dataset.mostBytes) ? (form.dataset.tooLarge ?? "") : "");
      if (box.hasAttribute("data-sends")) form.requestSubmit();
    });
  }
}

/** Empty once there is nothing to wait for. @param {Document} page */
const phaseOf = (page) => page.querySelector("main")?.dataset.phase ?? "";

/** Only the parts that have no controls are replaced, so the focus stays where it is. */
async function refresh() {
  const answer = await fetch(location.href).catch(() => null);
  document.getElementById("gone")?.toggleAttribute("hidden", answer !== null);
  if (answer) {
    const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
    if (answer.redirected || phaseOf(fresh) !== phaseOf(document)) return location.replace(answer.url);
    const [shown, now] = [document, fresh].map((page) => page.querySelector("[data-live]"));
    if (shown && now && !shown.isEqualNode(now)) shown.replaceWith(now);
  }
  setTimeout(refresh, 700);
}

if (phaseOf(document)) setTimeout(refresh, 400);
