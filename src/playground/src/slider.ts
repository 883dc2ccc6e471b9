// The slider. It takes the number at the cursor, and moving it edits the script, so there is only one truth.
import { StateEffect, StateField, type EditorState } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

import { byId, element } from "./elements.js";

interface Span { from: number; to: number }

/** Digits that are no part of a name. Each side of the `d` of a dice roll is a number of its own. */
const NUMBER = /(?<=(?:^|[^\p{L}\p{N}_])(?:\d*d)?)(?<!\d)\d+(?:\.\d+)?/gu;
const FIRST_LINES = 200;

const slider = byId("slider", HTMLInputElement);
const pick = StateEffect.define<Span | null>();

function numbersOn(state: EditorState, line: number): Span[] {
  const { from, text } = state.doc.line(line);
  return [...text.matchAll(NUMBER)].map(({ index, 0: digits }) => ({ from: from + index, to: from + index + digits.length }));
}

/** Where a newly opened file starts, so that the slider is there to be found. */
function firstNumber(state: EditorState): Span | undefined {
  for (let line = 1; line <= Math.min(state.doc.lines, FIRST_LINES); line++) {
    const found = numbersOn(state, line).find(({ from }) => /^[^#"]*[:=] $/.test(state.sliceDoc(state.doc.line(line).from, from)));
    if (found) return found;
  }
  return undefined;
}

function numberAtCursor(state: EditorState): Span | null {
  const { head } = state.selection.main;
  return numbersOn(state, state.doc.lineAt(head).number).find(({ from, to }) => from <= head && head <= to) ?? null;
}

const picked = StateField.define<Span | null>({
  create: () => null,
  update(old, change) {
    const effect = change.effects.find((each) => each.is(pick));
    return effect ? effect.value : change.docChanged || change.selection ? numberAtCursor(change.state) : old;
  },
  provide: (field) => EditorView.decorations.from(field, (span) =>
    Decoration.set(span ? Decoration.mark({ class: "tuned" }).range(span.from, span.to) : [])),
});

function label(state: EditorState, span: Span | null): void {
  const before = span && /[\p{L}_][\p{L}\p{N}_]*[^\p{L}]{0,8}d?$/u.exec(state.sliceDoc(state.doc.lineAt(span.from).from, span.from));
  element("number").textContent = span ? (before?.[0] ?? "") + state.sliceDoc(span.from, span.to) : "Put the cursor on any number to drag it.";
  element("number").className = span ? "" : "muted";
}

/** The range is set here and then left alone, or the knob would run from the pointer. */
function attach(view: EditorView): void {
  const span = view.state.field(picked);
  label(view.state, span);
  slider.disabled = !span;
  if (!span) return;
  const digits = view.state.sliceDoc(span.from, span.to);
  const [value, decimals] = [Number(digits), digits.split(".")[1]?.length ?? 0];
  const step = 10 ** -decimals;
  const isChance = view.state.sliceDoc(span.to, span.to + 1) === "%" && value < 100;
  Object.assign(slider, { step, min: 0, max: isChance ? 100 : Math.max(2 * value, 10 * step) }, { value });
  slider.oninput = () => {
    const { from, to } = view.state.field(picked) ?? span;
    const insert = slider.valueAsNumber.toFixed(decimals);
    view.dispatch({ changes: { from, to, insert }, effects: pick.of({ from, to: from + insert.length }), userEvent: "input.type.slide" });
    label(view.state, view.state.field(picked));
  };
}

export function pickNumber(view: EditorView, isNew: boolean): void {
  if (isNew) view.dispatch({ effects: pick.of(firstNumber(view.state) ?? null) });
  attach(view);
}

export const numberSlider = [picked, EditorView.updateListener.of(({ view, docChanged, selectionSet, transactions }) => {
  if ((docChanged || selectionSet) && !transactions.some((each) => each.isUserEvent("input.type.slide"))) attach(view);
})];
