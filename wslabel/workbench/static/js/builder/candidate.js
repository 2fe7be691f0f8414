// One candidate rule, with its pattern open to editing.

import { api } from "../api.js";
import { button, h } from "../dom.js";
import { extractions } from "../parts/extractions.js";
import { patternEditor } from "../parts/pattern-editor.js";

export function candidateCard({ id, pattern }, label, { write, accept, onMark }) {
  const editor = patternEditor(pattern, "Pattern", (text) => {
    write(id, text);
    found.refresh();
  });
  const acceptButton = button(".primary", "Accept", () => accept(editor.input.value));
  const remove = button(".quiet", "Remove", () => write(id, null));
  const found = extractions({
    inspect: (samples) => api("draft/inspect", { label, pattern: editor.input.value, samples }),
    onError: (error) => {
      editor.showError(error);
      acceptButton.disabled = Boolean(error);
    },
    onMark,
    teach: true,
  });
  found.refresh();

  function update(card) {
    remove.hidden = !card.edited;
    const wasEditedElsewhere = card.pattern !== pattern && editor.input.value === pattern;
    pattern = card.pattern;
    if (wasEditedElsewhere && document.activeElement !== editor.input) editor.input.value = pattern;
  }

  const actions = h(".actions", acceptButton, remove);
  const element = h(
    "article.candidate.card",
    found.summary,
    editor.element,
    found.details,
    actions,
  );
  return { element, update, refresh: found.refresh };
}
