// The learner's class pages: due dates on their own clock, the countdown, and saving each choice at once.

function addOwnTime(time) {
  const moment = new Date(time.dateTime);
  const style = { weekday: "short", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
  const own = moment.toLocaleString([], style);
  if (own !== moment.toLocaleString([], { ...style, timeZone: time.dataset.classZone })) {
    time.append(`, which is ${own} where you are`);
  }
}

// The server keeps the real clock. At zero the page asks it again, as extra time may have been given.
function countDown(clock) {
  const end = Date.now() + (Number(clock.dataset.secondsLeft) + 1) * 1000;
  const twoDigits = (number) => String(number).padStart(2, "0");
  const tick = () => {
    const left = Math.max(0, Math.floor((end - Date.now()) / 1000));
    const hours = Math.floor(left / 3600);
    const minutes = Math.floor(left / 60) % 60;
    clock.textContent = `${hours ? `${hours}:${twoDigits(minutes)}` : minutes}:${twoDigits(left % 60)} left`;
    clock.classList.toggle("is-short", left < 60);
    if (Date.now() < end) setTimeout(tick, 250);
    else location.replace(location.pathname);
  };
  tick();
}

function autosave(form) {
  const status = form.querySelector("[data-save-status]");
  let saves = Promise.resolve();
  let waiting = 0;

  function report(text, isSaved) {
    status.textContent = text;
    status.classList.toggle("is-unsaved", !isSaved);
  }

  async function save() {
    const body = new FormData(form);
    try {
      const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/json" } });
      const result = await response.json();
      if (!response.ok) return report(result.error, false);
      if (waiting === 1) form.elements.shown.value = result.saved;
      const isComplete = body.getAll("choice").length === Number(form.querySelector("[data-select]").dataset.select);
      const step = form.querySelector("[aria-current]");
      step.classList.toggle("is-answered", isComplete);
      step.ariaLabel = `Question ${step.textContent}, ${isComplete ? "answered" : "not answered"}`;
      report("Saved", true);
    } catch {
      report("Not saved yet. Check your connection, then press Save.", false);
    } finally {
      waiting -= 1;
    }
  }

  form.addEventListener("change", () => {
    form.elements.shown.value = "changed"; // a deliberate choice, which replaces whatever another tab saved
    waiting += 1;
    report("Saving…", true);
    saves = saves.then(save);
  });

  // A save still on its way could otherwise land after the form, and undo it.
  form.addEventListener("submit", (event) => {
    if (!waiting) return;
    event.preventDefault();
    saves.then(() => form.requestSubmit(event.submitter));
  });
}

document.querySelectorAll("[data-seconds-left]").forEach(countDown);
document.querySelectorAll("[data-autosave]").forEach(autosave);
document.querySelectorAll("time[data-class-zone]").forEach(addOwnTime);
