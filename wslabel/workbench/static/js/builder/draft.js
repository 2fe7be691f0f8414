// The rule being made: its examples, and candidates side by side.

import { api, newestOnly, queue } from "../api.js";
import { button, fill, h, note, notes, tabs } from "../dom.js";
import { sentence } from "../format.js";
import { chip } from "../parts/labels.js";
import { announceChange, toast } from "../parts/toast.js";
import { onState, refreshState, state } from "../state.js";
import { candidateCard } from "./candidate.js";
import { exampleList } from "./examples.js";
import { welcome } from "./welcome.js";

const NO_DRAFT = { examples: [], cards: [], labels: [] };

export function draftPanel(signal, onExamples) {
  const [heading, examples, toolbar] = [h(".heading"), h("div"), h(".heading.toolbar")];
  const [messages, row] = [h(".messages"), h(".candidates")];
  const workspace = h(".workspace", heading, examples, toolbar, messages, row);
  const element = h("section.draft");
  const [inOrder, suggesting] = [queue(), newestOnly()];
  let view = NO_DRAFT;
  let cards = new Map();

  /** Send a change, and show the draft as it then is. */
  const send = (path, body = {}) =>
    inOrder(async () => {
      const answer = await api(path, { label: view.label, ...body });
      if (!state.drafts.includes(answer.label)) await refreshState();
      show(answer);
    });

  function show(next) {
    view = next.examples.length || next.cards.length ? next : NO_DRAFT;
    onExamples();
    if (view === NO_DRAFT) return void fill(element, welcome());
    sessionStorage.label = view.label;
    const choose = (label) => send("draft", { label });
    const labels = view.labels.map((label) => [label, label]);
    const which = labels.length > 1 ? tabs(labels, view.label, choose) : chip(view.label);
    fill(
      heading,
      h("h2", "Examples of"),
      which,
      button(".quiet.small.last", "Start over", discard),
    );
    fill(examples, exampleList(view.examples, change));
    const suggestion = view.stale
      ? button(".primary.small.last", "Update the candidates", () => suggest())
      : button(".small.last", "Other rules", () => suggest(true));
    const canSuggest = view.examples.some((example) => !example.negative);
    fill(toolbar, h("h2", "Candidate rules"), h("span.waiting"), canSuggest && suggestion);
    showWaiting();
    showCards();
    if (!workspace.isConnected) fill(element, workspace);
  }

  function showCards() {
    const { label } = view;
    const actions = {
      write: (id, pattern) => send("draft/card", { label, id, pattern }),
      accept: (pattern) => accept(label, pattern),
      onMark: () =>
        Promise.all([send("draft"), ...[...cards.values()].map((card) => card.refresh())]),
    };
    cards = new Map(
      view.cards.map((c) => [c.id, cards.get(c.id) ?? candidateCard(c, label, actions)]),
    );
    view.cards.forEach((card) => cards.get(card.id).update(card));
    const elements = [...cards.values()].map((card) => card.element);
    // Putting a card back would take the cursor out of its pattern.
    const isSame =
      elements.length === row.children.length && elements.every((e, n) => e === row.children[n]);
    if (!isSame) fill(row, elements);
  }

  function showWaiting() {
    const text = state.preparing
      ? "Reading the grammar of your texts first. This is done only once…"
      : "Looking for rules…";
    toolbar.querySelector(".waiting")?.replaceChildren(text);
  }

  function suggest(others = false) {
    if (view === NO_DRAFT) return;
    const { label } = view;
    workspace.ariaBusy = true;
    return suggesting(async (isNewest) => {
      const answer = await api("draft/suggest", { label, others }).catch((error) => ({ error }));
      if (!isNewest()) return;
      workspace.ariaBusy = null;
      if (label !== view.label) return;
      fill(
        messages,
        answer.error ? note("error", sentence(answer.error.message)) : notes(answer.notices),
      );
      await send("draft");
    });
  }

  async function change(example, { start, end }, kind) {
    await send("draft/change-example", { id: example.id, start, end, kind });
    suggest();
  }

  async function accept(label, pattern) {
    const { name, undo } = await inOrder(() => api("draft/accept", { label, pattern }));
    announceChange(`Saved the rule ${name}`, undo);
    await reopen();
  }

  async function discard() {
    const { label } = view;
    const revival = {
      label,
      examples: view.examples.map((example) => example.id),
      patterns: view.cards.filter((card) => card.edited).map((card) => card.pattern),
    };
    const onUndo = async () => {
      await api("draft/revive", revival);
      sessionStorage.label = label;
      dispatchEvent(new Event("undone"));
    };
    await inOrder(() => api("draft/discard", { label }));
    toast(`Cleared the examples of ${label}`, { onUndo });
    await reopen();
  }

  async function reopen() {
    fill(messages);
    await refreshState();
    await refresh();
  }

  async function refresh() {
    const label = state.drafts.includes(sessionStorage.label)
      ? sessionStorage.label
      : state.drafts[0];
    if (!label) return show(NO_DRAFT);
    cards.forEach((card) => card.refresh());
    await send("draft", { label });
    if (view.stale && view.cards.every((card) => card.edited)) suggest();
  }

  async function add(label, place, negative = false) {
    await send("draft/example", { label, place, negative });
    suggest();
  }

  onState(showWaiting, signal);
  const addPattern = (label, pattern) => send("draft/card", { label, pattern });
  return {
    element,
    refresh,
    add,
    change,
    addPattern,
    label: () => view.label,
    examples: () => view.examples,
  };
}
