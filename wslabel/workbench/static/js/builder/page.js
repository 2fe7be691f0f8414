// Search on the left; on the right, the examples and the rules that fit them.

import { h } from "../dom.js";
import { draftPanel } from "./draft.js";
import { searchPanel } from "./search.js";

export function buildPage(signal) {
  const draft = draftPanel(signal, () => search.showExamples());
  const search = searchPanel(signal, draft);
  const refresh = () => Promise.all([search.refresh(), draft.refresh()]);
  return { element: h(".build", search.element, draft.element), refresh };
}
