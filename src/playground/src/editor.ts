// The editor: CodeMirror, with all that it knows of the language coming from the language service.
import { acceptCompletion, autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentService } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, RangeSetBuilder, StateEffect, StateField, type Text } from "@codemirror/state";
import {
  activateHover, Decoration, EditorView, highlightActiveLine, hoverTooltip, keymap, lineNumbers, type DecorationSet,
} from "@codemirror/view";

import { attempt, element, make, notify } from "./elements.js";
import type { Edit, Fix, Place, Problem, Review } from "./language.js";
import { isScript, type Texts } from "./project.js";
import { Remote } from "./remote.js";
import { numberSlider, pickNumber } from "./slider.js";

const SEVERITIES = { 1: "error", 2: "warning", 3: "info" } as const;

function offsetOf(text: Text, { line, character }: Place): number {
  if (line >= text.lines) return text.length;
  const { from, to } = text.line(line + 1);
  return Math.min(from + character, to);
}

function placeOf(text: Text, offset: number): Place {
  const { number, from } = text.lineAt(offset);
  return { line: number - 1, character: offset - from };
}

const repaint = StateEffect.define<DecorationSet>();
const paint = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, changes }) => effects.find((effect) => effect.is(repaint))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

function paintOf(text: Text, { tokens, hues }: Review): DecorationSet {
  const marks = hues.map((hue) => Decoration.mark({ class: `token-${hue}` }));
  const builder = new RangeSetBuilder<Decoration>();
  for (let index = 0, line = 0, character = 0; index < tokens.length; index += 5) {
    const [down = 0, across = 0, length = 0, hue = 0] = tokens.slice(index, index + 4);
    line += down;
    character = down > 0 ? across : character + across;
    const [from, mark] = [offsetOf(text, { line, character }), marks[hue]];
    if (mark) builder.add(from, from + length, mark);
  }
  return builder.finish();
}

/** As deep as the line before, a step more after an opening brace, and a step less for a closing one. */
const indentation = indentService.of((context, position) => {
  const { from, text } = context.lineAt(position);
  if (from === 0) return 0;
  const above = context.lineAt(context.simulatedBreak === from ? from : from - 1, -1).text;
  const steps = Number(/\{\s*$/.test(above)) - Number(/^\s*\}/.test(text));
  return Math.max(0, context.countColumn(above, above.search(/\S|$/)) + steps * context.unit);
});

export class Editor {
  file = "";
  readonly #view = new EditorView({ parent: element("editor") });
  readonly #service = new Remote();
  /** Of the files that are out of sight, so that each keeps its cursor and its history. */
  readonly #states = new Map<string, EditorState>();
  #files: Texts = {};
  #reviews = 0;
  #isReviewing = false;

  /** It writes each edit into the files that it was given, and then calls `onEdit`. */
  constructor(readonly onEdit: () => void, readonly onSwitch: () => void) {}

  load(files: Texts, file: string): void {
    this.#files = files;
    this.#states.clear();
    this.file = "";
    this.show(file);
  }

  show(file: string, place?: Place): void {
    const view = this.#view;
    if (!Object.hasOwn(this.#files, file)) return;
    if (file !== this.file) {
      if (Object.hasOwn(this.#files, this.file)) this.#states.set(this.file, view.state);
      else this.#states.delete(this.file);
      this.file = file;
      const kept = this.#states.get(file);
      view.setState(kept ?? this.#newState(file));
      pickNumber(view, kept === undefined);
      this.onSwitch();
      this.#review();
    }
    if (!place) return;
    view.dispatch({ selection: { anchor: offsetOf(view.state.doc, place) }, scrollIntoView: true });
    view.focus();
  }

  async format(): Promise<void> {
    const { doc } = this.#view.state;
    const edits = await this.#service.call("format", this.#files, this.file);
    if (!edits) notify("Only a script with no syntax errors can be formatted.");
    else if (doc === this.#view.state.doc) this.#apply(edits);
  }

  #apply(edits: readonly Edit[]): void {
    const { doc } = this.#view.state;
    this.#view.dispatch({
      changes: edits.map(({ range, newText }) => ({ from: offsetOf(doc, range.start), to: offsetOf(doc, range.end), insert: newText })),
    });
  }

  #newState(file: string): EditorState {
    const hover = hoverTooltip((view, offset) => this.#hover(view.state.doc, offset), { hideOnChange: true });
    const explain = (view: EditorView) => {
      activateHover(view, view.state.selection.main.head, 1, { tooltip: hover });
      return true;
    };
    return EditorState.create({
      doc: this.#files[file],
      extensions: [
        lineNumbers(), highlightActiveLine(), history(), bracketMatching(), paint, numberSlider,
        EditorView.contentAttributes.of({ "aria-label": file }),
        keymap.of([{ key: "Tab", run: acceptCompletion }, ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
        isScript(file) ? [
          EditorView.lineWrapping, hover, keymap.of([{ key: "F1", run: explain }]), indentation, indentOnInput(),
          autocompletion({ override: [(context) => this.#complete(context)], icons: false }),
          EditorState.languageData.of(() => [{ commentTokens: { line: "#" }, indentOnInput: /^\s*\}$/ }]),
        ] : [],
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (!docChanged) return;
          this.#files[file] = state.doc.toString();
          this.onEdit();
          this.#review();
        }),
      ],
    });
  }

  async #hover(text: Text, offset: number) {
    const found = await this.#service.call("hover", this.#files, this.file, placeOf(text, offset));
    return found && { pos: offset, above: true, create: () => ({ dom: make("pre", {}, found.contents.value) }) };
  }

  async #complete(context: CompletionContext) {
    const { state: { doc }, pos, explicit } = context;
    const word = context.matchBefore(/[\p{L}\p{N}_]*/u) ?? { from: pos, text: "" };
    if (!explicit && !/^[\p{L}_]/u.test(word.text) && !context.matchBefore(/\p{L}\./u)) return null;
    const items = await this.#service.call("complete", this.#files, this.file, placeOf(doc, pos));
    // Enter after a word that is whole already must start a new line.
    if (!explicit && items.some(({ label, insertText }) => label === word.text && !insertText)) return null;
    const start = items[0]?.textEdit?.range.start;
    return {
      from: start ? offsetOf(doc, start) : word.from,
      options: items.map(({ label, detail, documentation, insertText, textEdit }) =>
        ({ label, detail, info: documentation, apply: textEdit?.newText ?? insertText })),
    };
  }

  /** One review at a time, and only that of the latest text is shown. */
  #review(): void {
    const turn = ++this.#reviews;
    if (this.#isReviewing) return;
    this.#isReviewing = true;
    attempt(async () => {
      try {
        const review = await this.#service.call("review", this.#files, this.file);
        if (turn === this.#reviews) this.#showReview(review);
      } finally {
        this.#isReviewing = false;
        if (turn !== this.#reviews) this.#review();
      }
    });
  }

  #showReview(review: Review): void {
    const { state } = this.#view;
    const turn = this.#reviews;
    const fix = ({ file, edits }: Fix) => {
      if (turn !== this.#reviews) return;
      this.show(file, edits[0]?.range.start);
      this.#apply(edits);
    };
    this.#view.dispatch({ effects: repaint.of(paintOf(state.doc, review)) });
    this.#view.dispatch(setDiagnostics(this.#view.state, review.problems.filter(({ file }) => file === this.file)
      .map(({ range, severity, message, fixes }) => ({
        from: offsetOf(state.doc, range.start), to: offsetOf(state.doc, range.end), severity: SEVERITIES[severity], message,
        actions: fixes.map((each) => ({ name: each.title, apply: () => { fix(each); } })),
      }))));
    element("problems").replaceChildren(...review.problems.map(({ file, range, severity, message, fixes }: Problem) =>
      make("li", {},
        make("button", { className: "place", onclick: () => { this.show(file, range.start); } },
          make("b", { className: SEVERITIES[severity] }, `${file}:${String(range.start.line + 1)} `), message),
        ...fixes.map((each) => make("button", { className: "fix", onclick: () => { fix(each); } }, each.title)))));
  }
}
