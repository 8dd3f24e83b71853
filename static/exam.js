// The mock exam's clock and background saving. The server keeps the real clock; this one only shows it.
const RETRY_MS = 3000;
const WARNING_SECONDS = 120;
let saving = Promise.resolve();

function runClock(clock) {
  const end = Date.now() + clock.dataset.secondsLeft * 1000;
  const timer = setInterval(() => {
    const left = Math.max(0, Math.ceil((end - Date.now()) / 1000));
    clock.querySelector("b").textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    if (left <= WARNING_SECONDS && !clock.classList.contains("bad")) {
      clock.classList.add("bad");
      document.querySelector("[data-clock-warning]").textContent = "Less than two minutes are left.";
    }
    if (left === 0) {
      clearInterval(timer);
      saving.then(() => location.reload());
    }
  }, 250);
}

function saveOnChange(form) {
  const status = form.querySelector("[data-save-status]");
  const wanted = Number(form.querySelector("[data-select]").dataset.select);
  const valueOf = (name, data = new FormData(form)) => data.getAll(name).sort().join(",");
  let leaving = false;

  async function save() {
    const body = new FormData(form);
    const response = await fetch(form.action, { method: "POST", body, keepalive: true }).catch(() => null);
    if (response?.status === 409) return location.reload();
    if (!response || response.status >= 500) {
      status.textContent = "Not saved yet: the server cannot be reached. Trying again…";
      return setTimeout(queueSave, RETRY_MS);
    }
    if (!response.ok) {
      status.textContent = "Not saved: this page is out of date. Reload it and choose again.";
      return;
    }
    for (const name of ["choice", "flagged"]) {
      if (valueOf(name, body) === valueOf(name)) form.elements[`${name}_was`].value = valueOf(name);
    }
    showSaved(body.getAll("choice").length, body.has("flagged"));
  }

  // One save at a time, so that an earlier answer cannot overtake a later one.
  function queueSave() {
    if (!leaving) saving = saving.then(save);
  }

  function showSaved(count, flagged) {
    const state = count === 0 ? "unanswered" : count === wanted ? "answered" : "incomplete";
    const button = form.querySelector(".navigator [aria-current]");
    button.className = `button ${state}${flagged ? " flagged" : ""}`;
    button.ariaLabel = `Question ${button.value}, ${state}${flagged ? ", flagged" : ""}`;
    status.textContent = state === "incomplete" ? `Saved, with ${count} selected. Select ${wanted}.` : "Saved.";
  }

  form.addEventListener("change", (event) => {
    form.elements[`${event.target.name}_was`].value = "changed";
    status.textContent = "Saving…";
    leaving = false;
    queueSave();
  });

  form.addEventListener("submit", (event) => {
    if (leaving) return;
    event.preventDefault();
    saving.then(() => setTimeout(() => {
      leaving = true;
      form.requestSubmit(event.submitter);
    }));
  });
}

runClock(document.querySelector("[data-seconds-left]"));
document.querySelectorAll("[data-autosave]").forEach(saveOnChange);
addEventListener("pageshow", (event) => event.persisted && location.reload());
