// A click on "Line 12" selects that line in the editor.
const editor = document.getElementById("text");

for (const link of document.querySelectorAll("a[data-line]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const lines = editor.value.split("\n");
    const index = Math.min(Number(link.dataset.line), lines.length) - 1;
    const start = lines.slice(0, index).reduce((length, line) => length + line.length + 1, 0);
    editor.focus();
    editor.setSelectionRange(start, start + lines[index].length);
    editor.scrollTop = index * parseFloat(getComputedStyle(editor).lineHeight) - editor.clientHeight / 2;
  });
}
