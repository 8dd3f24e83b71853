// The instructor's pages: guessing the time zone, copying the join link, and picking from many questions.

for (const select of document.querySelectorAll("[data-time-zone]")) {
  if (!select.value) select.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (select.selectedIndex < 0) select.selectedIndex = 0;
}

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.dataset.copy);
    button.textContent = "Copied";
  });
}

function enhancePicker(form) {
  const groups = [...form.querySelectorAll(".pick-group")];
  const search = form.querySelector("[data-pick-search]");

  function count() {
    const chosen = (name) => {
      const number = form.querySelectorAll(`[name=${name}]:checked`).length;
      return `${number} ${name}${number === 1 ? "" : "s"}`;
    };
    form.querySelector("[data-pick-count]").textContent = `${chosen("question")} and ${chosen("exercise")} chosen`;
  }

  function filter(event) {
    const words = event.target.value.toLowerCase().split(/\s+/).filter(Boolean);
    for (const group of groups) {
      for (const pick of group.querySelectorAll(".pick")) {
        pick.hidden = !words.every((word) => pick.textContent.toLowerCase().includes(word));
      }
      group.hidden = !group.querySelector(".pick:not([hidden])");
      group.open = words.length > 0 || Boolean(group.querySelector(":checked"));
    }
  }

  for (const group of groups) {
    const button = group.querySelector("[data-pick-all]");
    button.hidden = false;
    button.addEventListener("click", () => {
      const boxes = [...group.querySelectorAll(".pick:not([hidden]) input")];
      const checked = !boxes.every((box) => box.checked);
      for (const box of boxes) box.checked = checked;
      count();
    });
  }
  search.hidden = false;
  search.addEventListener("input", filter);
  // Enter in the search box would send the assignment to the class.
  search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  form.addEventListener("change", count);
  count();
}

document.querySelectorAll("[data-picker]").forEach(enhancePicker);
