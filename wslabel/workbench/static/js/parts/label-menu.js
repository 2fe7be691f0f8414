// The menu that asks what a selection is.

import { button, h } from "../dom.js";
import { state } from "../state.js";
import { labelButtons, labelForKey, newLabelInput } from "./labels.js";

const MARGIN = 8;
export const CONTEXT = Symbol("context");

/** Resolves to a label, to CONTEXT where that is offered, or to null if it is dismissed. */
export function askForLabel(anchor, { current, offersContext = false } = {}) {
  return new Promise((resolve) => {
    const closing = new AbortController();
    const answer = (choice) => {
      closing.abort();
      menu.remove();
      resolve(choice);
    };
    const input = newLabelInput(answer);
    const context = offersContext && button(".small", "Context", () => answer(CONTEXT));
    const choices = h(".choices", labelButtons(answer, current), context);
    const menu = h(".label-menu", { role: "dialog", "aria-label": "Label" }, choices, input);
    document.body.append(menu);
    place(menu, anchor.getBoundingClientRect());
    input.focus({ preventScroll: true });

    const listen = (type, listener) =>
      addEventListener(type, listener, { signal: closing.signal, capture: true });
    listen("pointerdown", (event) => menu.contains(event.target) || answer(null));
    listen("hashchange", () => answer(null));
    listen("keydown", (event) => {
      const isUntyped = event.target === input && !input.value;
      const usual = current ?? (state.labels.length === 1 ? state.labels[0] : undefined);
      const label = isUntyped && (event.key === "Enter" ? usual : labelForKey(event.key));
      if (!label && event.key !== "Escape") return;
      event.preventDefault();
      answer(label || null);
    });
  });
}

function place(menu, box) {
  const { offsetWidth: width, offsetHeight: height } = menu;
  const fitsBelow = box.bottom + height + 2 * MARGIN < innerHeight;
  const left = Math.min(box.right - width / 2, innerWidth - width - MARGIN);
  const top = fitsBelow ? box.bottom + MARGIN : box.top - height - MARGIN;
  menu.style.left = `${Math.max(MARGIN, left)}px`;
  menu.style.top = `${Math.max(MARGIN, top)}px`;
}
