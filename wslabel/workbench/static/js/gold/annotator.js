// A passage with its spans, and a cursor that the keyboard moves over its tokens.

import { overlaps, Passage } from "../parts/passage.js";

export class Annotator {
  /** `cursor` holds the token where a selection began, and the one that it has reached. */
  constructor(shown, cursor = [0, 0], currentLabel, onChange) {
    Object.assign(this, { cursor, currentLabel, onChange });
    this.spans = shown.highlights.map(({ start, end, label }) => ({ start, end, label }));
    this.saved = this.spans;
    this.passage = new Passage(shown).selectable((range, from, to) => {
      this.cursor = [from, to];
      const isClickOnSpan = from === to && this.spans.some((span) => overlaps(span, range));
      if (isClickOnSpan) this.#replaceSelected([]);
      else this.labelSelection();
    });
    this.#paint();
  }

  labelSelection() {
    const label = this.currentLabel();
    if (!label) return this.#paint();
    const [from, to] = this.cursor;
    const range = this.passage.range(from, to);
    const same = this.spans.find((span) => from === to && overlaps(span, range));
    this.#replaceSelected([{ ...(same ?? range), label }]);
  }

  /** Returns whether the key meant anything. */
  press({ key, shiftKey }) {
    const [from, to] = this.cursor;
    const last = this.passage.tokens.length - 1;
    const moves = {
      ArrowLeft: () => to - 1,
      ArrowRight: () => to + 1,
      ArrowUp: () => this.#onNextLine(-1),
      ArrowDown: () => this.#onNextLine(1),
      Home: () => 0,
      End: () => last,
      Escape: () => to,
    };
    if (key in moves) {
      const target = Math.max(0, Math.min(moves[key](), last));
      this.cursor = [shiftKey ? from : target, target];
      this.#paint();
      this.passage.tokens[target].word.scrollIntoView({ block: "nearest" });
    } else if (key === " ") this.labelSelection();
    else if (key === "Backspace" || key === "Delete") this.#replaceSelected([]);
    else return false;
    return true;
  }

  #replaceSelected(spans) {
    const range = this.passage.range(...this.cursor);
    this.spans = [...this.spans.filter((span) => !overlaps(span, range)), ...spans];
    this.cursor = Array(2).fill(Math.max(...this.cursor));
    this.#paint();
    this.onChange();
  }

  #onNextLine(direction) {
    const boxes = this.passage.tokens.map(({ word }) => word.getBoundingClientRect());
    const here = boxes[this.cursor[1]];
    const distance = (box) => {
      const lines = Math.round((direction * (box.top - here.top)) / here.height);
      return lines > 0 ? 10000 * lines + Math.abs(box.left - here.left) : Infinity;
    };
    const distances = boxes.map(distance);
    const least = distances.reduce((one, other) => Math.min(one, other));
    return least === Infinity ? this.cursor[1] : distances.indexOf(least);
  }

  #paint() {
    const entities = this.spans.map((span) => ({ ...span, kind: "entity" }));
    const cursor = this.passage.tokens.length
      ? [{ ...this.passage.range(...this.cursor), kind: "cursor" }]
      : [];
    this.passage.paint([...entities, ...cursor]);
  }
}
