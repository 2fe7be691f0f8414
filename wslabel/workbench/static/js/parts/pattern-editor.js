// A box for a pattern, with its error underneath and pointed at.

import { fill, h } from "../dom.js";
import { sentence } from "../format.js";

const PAUSE_MS = 120;

/** `onEdit` is called when the typing pauses, and at once when the box is left. */
export function patternEditor(text, name, onEdit) {
  const input = h("textarea.pattern", { value: text, spellcheck: false, "aria-label": name });
  const problem = h("div", { role: "alert" });
  let timer;
  const flush = () => {
    if (!timer) return;
    timer = clearTimeout(timer);
    onEdit(input.value);
  };
  input.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(flush, PAUSE_MS);
  };
  input.onblur = flush;
  const showError = (error) => {
    input.ariaInvalid = Boolean(error);
    fill(problem, error && patternError(error, input.value));
  };
  return { element: h(".pattern-editor", input, problem), input, showError };
}

export function patternError({ message, offset }, pattern) {
  if (offset === undefined) return h(".note.error", message);
  const characters = [...pattern];
  const excerpt = (from, to) => characters.slice(Math.max(from, 0), to).join("");
  const culprit = h("mark", characters[offset] ?? " ");
  const pointer = h(
    "code",
    excerpt(offset - 18, offset),
    culprit,
    excerpt(offset + 1, offset + 12),
  );
  return h(".note.error", pointer, `${sentence(message)}.`);
}
