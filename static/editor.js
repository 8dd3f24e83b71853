// Puts CodeMirror in place of a textarea, and shows a report's lines in it.
import * as cm from "./vendor/codemirror.js";

const MIN_WIDTH_TO_WRAP = 560;

const setDecorations = { findings: cm.StateEffect.define(), step: cm.StateEffect.define() };

function decorationField(effect) {
  return cm.StateField.define({
    create: () => cm.Decoration.none,
    update: (shown, change) => change.effects.findLast((each) => each.is(effect))?.value ?? shown.map(change.changes),
    provide: (field) => cm.EditorView.decorations.from(field),
  });
}

const colours = cm.HighlightStyle.define([
  { tag: cm.tags.keyword, color: "var(--code-keyword)" },
  { tag: cm.tags.string, color: "var(--code-string)" },
  { tag: [cm.tags.number, cm.tags.bool, cm.tags.null], color: "var(--code-number)" },
  { tag: cm.tags.comment, color: "var(--code-comment)" },
  { tag: [cm.tags.function(cm.tags.definition(cm.tags.variableName)), cm.tags.className], color: "var(--code-name)" },
]);

/** A wrapped line goes on below its own indentation, which in Python has meaning. */
const hangingIndent = cm.EditorView.decorations.of(({ viewport, state }) => {
  const ranges = [];
  for (let number = state.doc.lineAt(viewport.from).number; number <= state.doc.lineAt(viewport.to).number; number++) {
    const line = state.doc.line(number);
    const style = `--hang: ${Math.min(indentOf(line), 32) + 4}ch`;
    if (line.length && !line.text.includes("\t")) ranges.push(cm.Decoration.line({ attributes: { style } }).range(line.from));
  }
  return cm.Decoration.set(ranges);
});

function indentOf(line) {
  return Math.max(line.text.search(/\S/), 0);
}

class FindingLabel extends cm.WidgetType {
  constructor(mark) {
    super();
    this.mark = mark;
  }

  toDOM() {
    const label = Object.assign(document.createElement("div"), { className: `cm-finding ${this.mark.severity}` });
    label.append(Object.assign(document.createElement("span"), { textContent: this.mark.text, onclick: this.mark.open }));
    return label;
  }
}

export class Editor {
  /** The text that the report on the page is about, and the edits made since, so that its lines can still be found. */
  #reported;

  constructor(host, { onEdit, onSubmit, onFile }) {
    this.textarea = host.querySelector("textarea");
    const isReadOnly = this.textarea.readOnly;
    this.view = new cm.EditorView({
      parent: host,
      doc: this.textarea.value,
      extensions: [
        cm.EditorView.cspNonce.of(host.dataset.nonce),
        cm.EditorState.readOnly.of(isReadOnly),
        cm.EditorView.contentAttributes.of({
          "aria-label": this.textarea.labels[0].textContent,
          tabindex: "0",
          ...(!isReadOnly && { "aria-describedby": "editor-help" }),
        }),
        cm.lineNumbers(),
        host.clientWidth >= MIN_WIDTH_TO_WRAP ? [cm.EditorView.lineWrapping, hangingIndent] : [],
        cm.history(),
        cm.placeholder(this.textarea.placeholder),
        cm.pythonLanguage,
        cm.indentUnit.of("    "),
        cm.indentOnInput(),
        cm.bracketMatching(),
        cm.syntaxHighlighting(colours),
        Object.values(setDecorations).map(decorationField),
        cm.keymap.of([
          ...["Ctrl-Enter", "Mod-Enter"].map((key) => ({ key, run: () => (onSubmit(), true) })),
          ...cm.defaultKeymap,
          ...cm.historyKeymap,
          ...(isReadOnly ? [] : [cm.indentWithTab]),
        ]),
        cm.EditorView.domEventHandlers({ drop: (event) => onFile(event.dataTransfer.files[0]) }),
        cm.EditorView.updateListener.of((update) => update.docChanged && this.#edited(update, onEdit)),
      ],
    });
    this.textarea.hidden = true;
    this.#reported = this.snapshot();
  }

  #edited(update, onEdit) {
    this.textarea.value = this.text;
    for (const snapshot of new Set([this.#reported, this.pending])) snapshot?.edits.push(update.changes.desc);
    onEdit(update.transactions.some((change) => !change.isUserEvent("set")));
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /** Replace the text in a way that Undo can take back. */
  set text(text) {
    const effects = Object.values(setDecorations).map((effect) => effect.of(cm.Decoration.none));
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: text }, effects, userEvent: "set" });
  }

  snapshot() {
    return { doc: this.view.state.doc, edits: [] };
  }

  /** Where a line of the reported text is now, if it has such a line. */
  findLine(number) {
    const { doc, edits } = this.#reported;
    if (!(number >= 1 && number <= doc.lines)) return undefined;
    const line = doc.line(number);
    const start = line.from + indentOf(line);
    return this.view.state.doc.lineAt(edits.reduce((position, edit) => edit.mapPos(position, 1), start));
  }

  showFindings(marks, snapshot = this.snapshot()) {
    this.#reported = snapshot;
    const ranges = marks.flatMap((mark) => {
      const line = this.findLine(mark.line);
      if (!line) return [];
      return [
        cm.Decoration.line({ class: `cm-marked ${mark.severity}` }).range(line.from),
        cm.Decoration.widget({ widget: new FindingLabel(mark), block: true, side: 1 }).range(line.to),
      ];
    });
    this.view.dispatch({ effects: setDecorations.findings.of(cm.Decoration.set(ranges, true)) });
    this.point(undefined);
  }

  /** Highlight a line of the reported text, and bring it into view. */
  point(number) {
    const line = this.findLine(number);
    const ranges = line ? [cm.Decoration.line({ class: "cm-current" }).range(line.from)] : [];
    this.view.dispatch({ effects: setDecorations.step.of(cm.Decoration.set(ranges)) });
    this.reveal(number);
  }

  /** Scrolls the editor alone. CodeMirror's own scrolling moves the page too, away from the replay on a phone. */
  reveal(number) {
    const line = this.findLine(number);
    if (!line) return;
    this.view.requestMeasure({
      read: (view) => view.lineBlockAt(line.from).top,
      write: (top, { scrollDOM }) => {
        const offset = top - scrollDOM.scrollTop;
        if (offset < 40 || offset > scrollDOM.clientHeight - 100) scrollDOM.scrollTop = top - scrollDOM.clientHeight / 2;
      },
    });
  }

  edit(number) {
    const line = this.findLine(number);
    if (!line) return;
    const anchor = line.from + indentOf(line);
    this.point(number);
    this.view.dispatch({ selection: { anchor }, effects: cm.EditorView.scrollIntoView(anchor, { yMargin: 80, xMargin: 200 }) });
    this.view.focus();
  }
}
