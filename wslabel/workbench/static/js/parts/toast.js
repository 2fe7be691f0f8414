// A short message at the bottom of the window, perhaps with a way back.

import { api } from "../api.js";
import { button, fill, h } from "../dom.js";
import { refreshState } from "../state.js";

const SHOWN_MS = 9000;

export function toast(message, { isError = false, onUndo } = {}) {
  const undoButton = onUndo && button("", "Undo", () => (element.remove(), onUndo()));
  const close = button("", "×", () => element.remove(), { "aria-label": "Close" });
  const element = h(isError ? ".toast.error" : ".toast", h("span", message), undoButton, close);
  fill(document.querySelector(".toasts"), element);
  setTimeout(() => element.remove(), SHOWN_MS);
}

/** Say that the rule file has changed. `action` is the server's name for the change. */
export function announceChange(message, action) {
  toast(message, { onUndo: () => undo(action) });
  refreshState();
}

export async function undo(action) {
  try {
    const { label } = await api("rules/undo", { action });
    if (label) sessionStorage.label = label;
    toast(`Undone: ${action}`);
  } finally {
    dispatchEvent(new Event("undone"));
  }
}
