// Shows a hint or the solution in place. Without this script, the same buttons post the form and reload the page.
document.addEventListener("click", async (event) => {
  if (event.target.closest("[data-open]")) document.querySelector("#solution").open = true;
  const button = event.target.closest("[data-help]");
  if (!button) return;
  event.preventDefault();
  const body = new URLSearchParams({ csrf_token: button.form.elements.csrf_token?.value });
  try {
    const answer = await (await fetch(button.formAction, { method: "POST", body })).text();
    const help = new DOMParser().parseFromString(answer, "text/html").querySelector("#help");
    if (!help) throw new Error("The answer holds no help.");
    document.querySelector("#help").replaceWith(help);
    help.querySelector("[data-revealed]")?.focus();
  } catch {
    button.textContent = "That did not load. Try again";
  }
});
