// One candidate rule, with its pattern open to editing.

import { api, newestOnly } from "../api.js";
import { button, fill, h } from "../dom.js";
import { number } from "../format.js";
import { extractions } from "../parts/extractions.js";
import { patternEditor } from "../parts/pattern-editor.js";
import { state } from "../state.js";

export function candidateCard({ id, pattern }, label, { write, accept, onMark }) {
  const editor = patternEditor(pattern, "Pattern", (text) => {
    write(id, text);
    found.refresh();
  });
  const acceptButton = button(".primary", "Accept", () => accept(editor.input.value));
  const remove = button(".quiet", "Remove", () => write(id, null));
  const novelty = h("span.new", { title: "Matches that your rules do not find yet" });
  const counting = newestOnly();
  let counted;

  /** Asked for apart, since it has to wait for all the rules to run. */
  function countNew() {
    const body = { label, pattern: editor.input.value };
    const question = `${state.rules} ${body.pattern}`;
    if (counted === (counted = question)) return;
    fill(novelty);
    if (!state.rules) return;
    counting(async (isNewest) => {
      const fresh = await api("draft/count-new", body).catch(() => null);
      if (isNewest() && fresh !== null) fill(novelty, `${number(fresh)} new`);
    });
  }

  const found = extractions({
    inspect: (samples) => api("draft/inspect", { label, pattern: editor.input.value, samples }),
    onError: (error) => {
      editor.showError(error);
      acceptButton.disabled = Boolean(error);
      if (!error) countNew();
    },
    onMark,
    teach: true,
    aside: novelty,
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
