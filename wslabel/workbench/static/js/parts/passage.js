// Text as tokens that can be highlighted and dragged over. Offsets are the server's, untouched.

import { h } from "../dom.js";
import { tint } from "./labels.js";

const FILLED = ["entity", "context", "gold"];

export class Passage {
  constructor({ tokens, highlights, cut }) {
    this.tokens = tokens.map(([start, end, text, gap]) => ({
      start,
      end,
      word: h("span.token", text),
      gap: h("span.gap", gap),
    }));
    const ellipsis = (isCut, text) => isCut && h("span.cut", text);
    const parts = this.tokens.map(({ word, gap }) => [word, gap]);
    this.element = h(
      "p.passage",
      { dir: "auto" },
      ellipsis(cut[0], "… "),
      parts,
      ellipsis(cut[1], " …"),
    );
    this.paint(highlights);
  }

  /** A highlight has a `start`, an `end`, a `kind` that becomes a class, and perhaps a `label`. */
  paint(highlights) {
    this.highlights = highlights;
    for (const { word, gap } of this.tokens) {
      [word.className, gap.className] = ["token", "gap"];
      delete word.dataset.label;
    }
    for (const { kind, label, ...range } of highlights) {
      const covered = this.tokens.filter((token) => overlaps(token, range));
      const parts = covered.flatMap(({ word, gap }) => [word, gap]).slice(0, -1);
      for (const part of parts) {
        part.classList.add(kind);
        if (label) tint(part, label);
      }
      if (!FILLED.includes(kind)) continue;
      parts[0]?.classList.add("opens");
      parts.at(-1)?.classList.add("closes");
      if (label && parts.length) parts.at(-1).dataset.label = label;
    }
  }

  /** The characters from one token to another, in either order. */
  range(from, to) {
    const [first, last] = [Math.min(from, to), Math.max(from, to)];
    return { start: this.tokens[first].start, end: this.tokens[last].end };
  }

  /** Calls `onSelect(range, from, to)` after a drag or a click. The selection shows until it ends. */
  selectable(onSelect) {
    const { element } = this;
    let from, to;
    const extend = (event) => {
      to = this.#tokenAt(event) ?? to;
      this.#showSelection(Math.min(from, to), Math.max(from, to));
    };
    element.classList.add("selectable");
    element.onpointerdown = (event) => {
      if (event.button || (from = this.#tokenAt(event)) === undefined) return;
      element.setPointerCapture(event.pointerId);
      element.onpointermove = extend;
      extend(event);
    };
    element.onpointerup = element.onpointercancel = async (event) => {
      if (!element.onpointermove) return;
      element.onpointermove = null;
      try {
        if (event.type === "pointerup") await onSelect(this.range(from, to), from, to);
      } finally {
        if (!element.onpointermove) this.#showSelection(0, -1);
      }
    };
    return this;
  }

  #showSelection(first, last) {
    this.tokens.forEach(({ word, gap }, index) => {
      word.classList.toggle("selected", first <= index && index <= last);
      gap.classList.toggle("selected", first <= index && index < last);
    });
  }

  /** The nearest token on the pointer's line, so that a drag may begin or end on a space. */
  #tokenAt({ clientX: x, clientY: y }) {
    let nearest;
    let least = Infinity;
    this.tokens.forEach(({ word }, index) => {
      for (const box of word.getClientRects()) {
        const [across, down] = [outside(x, box.left, box.right), outside(y, box.top, box.bottom)];
        const distance = across + 1000 * Math.round(down / 4);
        if (distance < least) [nearest, least] = [index, distance];
      }
    });
    return nearest;
  }
}

export const overlaps = (one, other) => one.start < other.end && other.start < one.end;

const outside = (value, low, high) => Math.max(low - value, value - high, 0);
