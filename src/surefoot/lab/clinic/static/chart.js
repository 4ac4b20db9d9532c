// The encounter form. This runs before the body is parsed and listens on the document,
// so a button works from the moment it can be seen.
(() => {
  /** @param {string} id */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

  /** @param {Element | null} chosen */
  function chooseType(chosen) {
    for (const button of document.querySelectorAll("[aria-pressed]")) {
      button.setAttribute("aria-pressed", String(button === chosen));
    }
  }

  function clearBanners() {
    byId("saved").hidden = byId("failed").hidden = true;
  }

  /**
   * @param {"saved" | "failed"} id
   * @param {string} text
   */
  function showBanner(id, text) {
    byId(id).textContent = text;
    byId(id).hidden = false;
  }

  /** @param {{date: string, type: string, note: string, author: string}} encounter */
  function listEncounter({ date, type, note, author }) {
    const row = /** @type {HTMLTableSectionElement} */ (byId("encounters")).insertRow(0);
    for (const text of [date, type, note, author]) row.insertCell().textContent = text;
  }

  /** @param {HTMLFormElement} form */
  async function send(form) {
    const fields = new FormData(form);
    const response = await fetch("/api/encounters", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({
        patient_id: Number(form.dataset.patient),
        type: form.querySelector('[aria-pressed="true"]')?.getAttribute("value"),
        note: fields.get("note"),
        acuity: fields.get("acuity") || undefined,
      }),
    });
    if (response.status !== 201) throw new Error(await response.text());
    return response.json();
  }

  /** @param {HTMLFormElement} form */
  async function save(form) {
    const button = /** @type {HTMLButtonElement} */ (byId("save"));
    clearBanners();
    button.disabled = true;
    try {
      listEncounter(await send(form));
      form.reset();
      chooseType(null);
      form.hidden = true;
      showBanner("saved", "Encounter saved.");
    } catch (error) {
      showBanner("failed", `Could not save. ${/** @type {Error} */ (error).message}`);
    } finally {
      button.disabled = false;
    }
  }

  document.addEventListener("click", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (target.matches("[aria-pressed]")) chooseType(target);
    if (target.id === "new-encounter") {
      clearBanners();
      byId("encounter").hidden = false;
    }
  });

  document.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    const survey = document.querySelector("dialog");
    if (!survey) {
      save(form);
    } else if (survey.contains(form)) {
      survey.close();
      survey.remove();
      navigator.sendBeacon("/survey");
    } else {
      survey.showModal();
    }
  });
})();
