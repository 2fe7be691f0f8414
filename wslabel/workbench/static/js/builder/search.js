// The search box and its pages of results.

import { api, newestOnly } from "../api.js";
import { button, emptyState, fill, h, note, notes } from "../dom.js";
import { count, number } from "../format.js";
import { askForLabel } from "../parts/label-menu.js";
import { patternError } from "../parts/pattern-editor.js";
import { onState, refreshState, state } from "../state.js";
import { result } from "./result.js";

const PAUSE_MS = 200;
const RETRY_MS = 500;

export function searchPanel(signal, draft) {
  let asked = JSON.parse(sessionStorage.search ?? '{"query": "", "kind": null, "page": 0}');
  let results = null;
  const [run, underlining] = [newestOnly(), newestOnly()];
  const input = h("input", {
    type: "search",
    value: asked.query,
    placeholder: "Search for words, or a pattern",
    spellcheck: false,
    "aria-label": "Search",
  });
  const [status, list, pager] = [h(".status"), h("ol.results"), h(".pager")];
  const element = h("section.search", h(".box", input), status, list, pager);

  function search(changes) {
    asked = { ...asked, page: 0, counted: false, ...changes };
    sessionStorage.search = JSON.stringify(asked);
    element.ariaBusy = true;
    return run(async (isNewest) => {
      const found = await api("search", asked).catch((error) => ({ error }));
      if (!isNewest()) return;
      if (found.waiting) return wait(asked);
      element.ariaBusy = null;
      list.classList.toggle("outdated", Boolean(found.error));
      if (found.error) fill(status, patternError(found.error, asked.query), otherKind("pattern"));
      else show(found);
    });
  }

  /** The pattern tests a layer that is still being computed. */
  function wait(question) {
    fill(
      status,
      note("info", "Reading the grammar of your texts. Words can be searched meanwhile."),
    );
    refreshState();
    setTimeout(() => question === asked && !signal.aborted && search(asked), RETRY_MS);
  }

  /** Underline what the rules find already. A rule file's faults are told elsewhere. */
  const showRuled = () =>
    underlining(async () => {
      const shown = results ?? [];
      const body = { places: shown.map((own) => own.place) };
      const hasVotes = shown.length && (state.rules || state.votes);
      const ruled = hasVotes ? await api("search/ruled", body).catch(() => []) : [];
      shown.forEach((own, index) => own.showRuled(ruled[index] ?? []));
    });

  function show(found) {
    results = found.results.map((passage) => result(passage, draft));
    fill(
      list,
      results.map((own) => own.element),
    );
    if (!found.total)
      fill(list, emptyState("Nothing found", "Try fewer words, or another spelling."));
    list.scrollTop = 0;
    showTotal(found);
    showRuled();
    if (found.at_least) setTimeout(countAll, PAUSE_MS, asked);
  }

  /** Millions of matches take a second to count, so their first page does not wait for it. */
  async function countAll(question) {
    const found = question === asked && (await api("search", { ...question, counted: true }));
    if (question !== asked) return;
    asked.counted = true;
    showTotal(found);
  }

  function showTotal({ kind, total, pages, notices, at_least: isPartial }) {
    const matches = `${isPartial ? "Over " : ""}${count(total, "match", "matches")}`;
    const summary = kind === "browse" ? "Random sentences" : matches;
    const asRule =
      kind === "pattern" && total > 0 && button(".link", "Use as a rule", () => useAsRule(asRule));
    const switcher = kind !== "browse" && otherKind(kind);
    fill(status, h("span.total", summary), asRule, switcher, notes(notices));
    showPager(pages);
  }

  function otherKind(kind) {
    const [other, text] =
      kind === "words" ? ["pattern", "Read as a pattern"] : ["words", "Read as words"];
    return button(".link", text, () => search({ kind: other }));
  }

  function showPager(pages) {
    const go = (page) =>
      search({ page: Math.max(0, Math.min(page, pages - 1)), counted: asked.counted });
    const step = (text, page) =>
      button(".quiet.small", text, () => go(page), { disabled: page < 0 || page >= pages });
    const field = h("input", { type: "number", value: asked.page + 1, "aria-label": "Page" });
    field.onchange = () => go(Math.floor(field.value) - 1);
    const position = h("span", "Page ", field, ` of ${number(pages)}`);
    fill(
      pager,
      pages > 1 && [step("‹ Previous", asked.page - 1), position, step("Next ›", asked.page + 1)],
    );
  }

  async function useAsRule(anchor) {
    const label = await askForLabel(anchor, { current: draft.label() });
    if (label) await draft.addPattern(label, asked.query);
  }

  input.oninput = () => search({ query: input.value, kind: input.value ? asked.kind : null });
  const focusOnSlash = (event) => {
    if (event.key !== "/" || event.target.matches("input, textarea")) return;
    event.preventDefault();
    input.select();
  };
  addEventListener("keydown", focusOnSlash, { signal });
  let { rules } = state;
  onState(() => rules !== (rules = state.rules) && showRuled(), signal);

  return {
    element,
    refresh: () => (results ? showRuled() : search(asked)), // the corpus never changes
    showExamples: () => results?.forEach((own) => own.showExamples()),
  };
}
