// Checks a loop without leaving the page, keeps the draft, and ties the report to the editor.
import { Editor } from "./editor.js";
import { colourJson, enhanceReplay } from "./replay.js";

const QUEUE_POLL_MS = 1000;
const MAX_RETRIES = 12;

const form = document.querySelector("#check-form");
const host = document.querySelector("[data-editor]");
const editor = host && new Editor(host, { onEdit: keepAsDraft, onFile: openFile });
let running;

function say(text, state = "") {
  Object.assign(form.querySelector("[data-status]"), { textContent: text }).dataset.state = state;
}

const draft = {
  key: form?.dataset.draft && `looplab:draft:${form.dataset.draft}`,
  read() {
    try {
      return this.key && localStorage.getItem(this.key);
    } catch {
      return null;
    }
  },
  save(text) {
    try {
      if (this.key) localStorage.setItem(this.key, text.replace(new RegExp(form.dataset.keyPattern, "g"), "$1REDACTED"));
    } catch {
      say("This browser could not keep your draft, so copy it before you leave.");
    }
  },
};

function keepAsDraft() {
  draft.save(editor.text);
  form.querySelector("[data-back-to-draft]").hidden = true;
  // A reload must now bring back the draft, not the sample that it grew from.
  if (draft.key && location.search && new URL(form.action).pathname === location.pathname) {
    history.replaceState(null, "", form.action);
    document.querySelector(".samples [aria-current]")?.removeAttribute("aria-current");
  }
}

function replaceAndCheck(text) {
  editor.text = text;
  keepAsDraft();
  form.requestSubmit();
}

function restoreDraft() {
  const [saved, given] = [draft.read(), editor.text];
  if (!saved?.trim() || saved === given) return;
  editor.text = saved;
  if ("restore" in form.dataset) return;
  editor.text = given;
  editor.showFindings([], editor.snapshot());
  Object.assign(form.querySelector("[data-back-to-draft]"), { hidden: false, onclick: () => replaceAndCheck(saved) });
}

function openFile(file) {
  if (!file || !form) return false;
  const address = `${form.dataset.readUrl}?${new URLSearchParams({ name: file.name })}`;
  fetch(address, { method: "POST", body: file })
    .then(async (response) => (response.ok ? replaceAndCheck(await response.text()) : say(await problemIn(response), "problem")))
    .catch(() => say(`${file.name} could not be opened.`, "problem"));
  return true;
}

async function problemIn(response) {
  const text = await response.text();
  if (response.headers.get("Content-Type")?.startsWith("text/plain")) return text;
  const explanation = new DOMParser().parseFromString(text, "text/html").querySelector("main .lede, main p");
  return explanation?.textContent ?? `The server answered ${response.status}. Your code is still here; try again.`;
}

async function sendWhenThereIsRoom(address, body, signal) {
  for (let retries = 0; ; retries++) {
    const response = await fetch(address, { method: "POST", body, signal });
    const seconds = Number(response.headers.get("Retry-After"));
    if (response.ok || !seconds || retries === MAX_RETRIES) return response;
    // Spread out, so that a whole class does not come back in the same instant.
    for (let left = Math.ceil(seconds * (1 + Math.random() / 2)); left > 0; left--) {
      say(`The queue is full. Trying again in ${left} s…`, "queued");
      await pause(1000, signal);
    }
  }
}

async function showPlaceInQueue(ticket, signal) {
  for (;;) {
    await pause(QUEUE_POLL_MS, signal);
    const { position } = await (await fetch(`${form.dataset.queueUrl}?ticket=${ticket}`, { signal })).json();
    if (position) say(`You are number ${position} in the queue. The report will appear by itself.`, "queued");
    else if (position === 0) say("Running your loop…", "running");
    if (position > 20) await pause(2 * QUEUE_POLL_MS, signal);
  }
}

async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

async function check(submitter) {
  running?.abort();
  const attempt = (running = new AbortController());
  const { signal } = attempt;
  for (const field of document.querySelectorAll("[data-follows-line]")) {
    field.value = editor.findLine(Number((field.dataset.followsLine ||= field.value)))?.number ?? "";
  }
  const snapshot = (editor.pending = editor.snapshot());
  const body = new FormData(form, submitter);
  body.set("ticket", crypto.getRandomValues(new Uint32Array(4)).join("-"));
  showPlaceInQueue(body.get("ticket"), signal).catch(() => {});
  say("Running your loop…", "running");
  document.querySelector("#result").ariaBusy = true;
  try {
    const address = submitter?.getAttribute("formaction") ?? form.action;
    await showAnswer(await sendWhenThereIsRoom(address, body, signal), snapshot);
  } catch {
    if (!signal.aborted) say("The server could not be reached. Your code is still here; try again.", "problem");
  } finally {
    if (!signal.aborted) document.querySelector("#result").ariaBusy = false;
    attempt.abort();
  }
}

async function showAnswer(response, snapshot) {
  const page = new DOMParser().parseFromString(await response.clone().text(), "text/html");
  const parts = [...page.querySelectorAll("[data-swap][id]")];
  if (!parts.length) return say(await problemIn(response), "problem");
  for (const part of parts) document.getElementById(part.id)?.replaceWith(part);
  parts.forEach(enhance);
  markFindings(snapshot);
  const verdict = document.querySelector("#verdict");
  say(verdict?.textContent ?? "", "done");
  if (document.activeElement === document.body) verdict?.focus({ preventScroll: true });
  bringResultIntoView();
}

/** The verdict, with room below it for the first thing to fix. Where both show already, nothing moves. */
function bringResultIntoView() {
  const result = document.querySelector("#result");
  const { top } = result.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) result.scrollIntoView({ block: "start" });
}

function markFindings(snapshot) {
  const marks = [...document.querySelectorAll("[data-mark]")].map((card) => ({
    line: Number(card.dataset.line),
    severity: card.dataset.mark,
    text: card.querySelector("[data-mark-text]").textContent,
    open: () => Object.assign(card, { open: true }).scrollIntoView({ block: "start" }),
  }));
  editor?.showFindings(marks, snapshot);
  editor?.reveal(marks[0]?.line ?? (snapshot ? undefined : lineOfRequest()));
}

/** An exercise opens at its loop, below the imports and tools. */
function lineOfRequest() {
  return editor.text.split("\n").findIndex((line) => /\.messages\.|\bquery\(/.test(line)) + 1;
}

function enhance(root) {
  for (const element of root.querySelectorAll("[data-needs-script]")) element.hidden = false;
  root.querySelectorAll(".raw[open]").forEach(colourJson);
  for (const replay of root.querySelectorAll("[data-replay]")) enhanceReplay(replay, (line) => editor?.point(line));
}

document.addEventListener("click", ({ target }) => {
  const summary = target.closest("summary");
  if (summary?.matches(".raw > *")) colourJson(summary.parentElement);
  if (summary?.matches(".finding:not([open]) > *")) editor?.reveal(Number(summary.parentElement.dataset.line));
  const link = target.closest("[data-go-to]");
  if (link) editor?.edit(Number(link.dataset.goTo));
});

if (form) {
  const picker = form.querySelector("input[type=file]");
  form.querySelector("[data-open-file]").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    openFile(picker.files[0]);
    picker.value = "";
  });
  // A file dropped beside the editor would otherwise replace the page.
  for (const type of ["dragover", "drop"]) {
    document.addEventListener(type, (event) => {
      if (event.defaultPrevented || !event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      if (type === "drop") openFile(event.dataTransfer.files[0]);
    });
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    check(event.submitter);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.target.closest("a")) return;
    event.preventDefault();
    form.requestSubmit();
  });
  restoreDraft();
}
enhance(document);
markFindings();
// On a phone, the report of a sample is below the editor.
if (form && location.search && document.querySelector(".verdict")) bringResultIntoView();
