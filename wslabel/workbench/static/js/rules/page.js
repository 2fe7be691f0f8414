// The rule file as a table, with each rule's figures.

import { api, queue } from "../api.js";
import { button, emptyState, fill, h, link, note, notes, pageHeading } from "../dom.js";
import { number, percent } from "../format.js";
import { chip } from "../parts/labels.js";
import { precision } from "../parts/precision.js";
import { announceChange, undo } from "../parts/toast.js";
import { state } from "../state.js";
import { ruleEditor } from "./editor.js";

const PAGE = 100;
const FEW = 10; // rules, which need no search
const COLUMNS = {
  On: "Whether the rule runs",
  Rule: "",
  Matches: "In the whole corpus",
  Coverage: "Its share of all the words that rules have labelled",
  Overlaps: "The share of its matches that another rule finds too",
  Conflicts: "The share of its matches that meet another label, or a veto",
  "Precision on gold": "The share of its matches in the gold that are exactly right",
  "Precision by marks": "Precision from the samples that you marked, with a 95% interval",
  "": "",
};

export function rulesPage() {
  const element = h(".page.wide", h(".skeleton"));
  const inOrder = queue();
  const filter = h("input", {
    type: "search",
    placeholder: "Find a rule",
    "aria-label": "Find a rule",
    oninput: () => ((shown = PAGE), show()),
  });
  let table, editor, newList;
  let shown = PAGE;

  const refresh = () => inOrder(async () => ((table = await api("rules")), show()));

  async function change(path, body, message) {
    try {
      announceChange(message, (await api(`rules/${path}`, body)).undo);
    } finally {
      await refresh();
    }
  }

  function toggleEditor(rule) {
    const save = (changes) =>
      change("edit", { key: rule.key, changes }, `Saved ${changes.name ?? rule.name}`);
    const close = () => toggleEditor(rule);
    editor = editor?.key === rule.key ? null : ruleEditor(rule, { save, close, onMark: refresh });
    sessionStorage.openRule = editor?.key ?? "";
    show();
  }

  function openNewList() {
    const taken = new Set(table.rules.map((rule) => rule.name));
    let name = "word-list";
    for (let suffix = 2; taken.has(name); suffix++) name = `word-list-${suffix}`;
    const blank = { name, label: sessionStorage.label ?? state.labels[0] ?? "ENTITY", terms: [] };
    const save = (changes) => change("edit", { changes }, `Saved ${changes.name}`);
    const close = () => ((newList = null), sessionStorage.removeItem("newList"), show());
    newList = ruleEditor({ blank }, { save, close, onMark: refresh });
    sessionStorage.newList = true;
    show();
    newList.element.querySelector("textarea").focus();
  }

  function show() {
    if (sessionStorage.newList && !newList) return openNewList();
    const left = table.rules.find((rule) => rule.key === sessionStorage.openRule);
    if (left && !editor) return toggleEditor(left);
    const focused = document.activeElement;
    const undoButton = table.undo && button("", `Undo: ${table.undo}`, () => undo(table.undo));
    const head = Object.entries(COLUMNS).map(([name, title]) => h("th", { title }, name));
    const wanted = filter.value.trim().toLowerCase();
    const listed = table.rules.filter(({ name, label, reading }) =>
      `${name} ${label} ${reading}`.toLowerCase().includes(wanted),
    );
    const body = h("tbody", listed.slice(0, shown).map(rows));
    fill(
      element,
      pageHeading(
        "Rules",
        ["Saved in ", h("code", table.file), ", which you may edit by hand too."],
        h(
          ".actions",
          (wanted || table.rules.length > FEW) && filter,
          undoButton,
          !newList && button(".accent", "Add a word list", openNewList),
        ),
      ),
      table.error && !state.problems.includes(table.error) && note("error", table.error),
      notes(table.notices),
      newList && h(".card.new-list", newList.element),
      table.rules.length
        ? h("table.rules.card", h("thead", h("tr", head)), body)
        : !table.error &&
            !newList &&
            emptyState("No rules yet", link("build", "Mark an example"), " to make the first one."),
      listed.length > shown &&
        button(".more", `Show more of ${number(listed.length)}`, () => ((shown += PAGE), show())),
    );
    if (focused.isConnected) focused.focus({ preventScroll: true });
  }

  function rows(rule) {
    const { key, name, enabled, editable } = rule;
    const isOpen = editor?.key === key;
    const flip = () =>
      change(
        "edit",
        { key, changes: { enabled: !enabled } },
        `${enabled ? "Disabled" : "Enabled"} ${name}`,
      );
    const properties = {
      role: "switch",
      "aria-checked": enabled,
      "aria-label": `Run ${name}`,
      disabled: !editable,
    };
    const row = h(
      enabled ? "tr.rule" : "tr.rule.disabled",
      h("td", button(".switch", "", flip, properties)),
      h(
        "td.what",
        h("b", name),
        chip(rule.label, rule.veto ? "not " : ""),
        h("p", { title: rule.reading }, rule.reading),
      ),
      figures(rule),
      h(
        "td.actions",
        button(".quiet.small", editable ? "Edit" : "Show", () => toggleEditor(rule), {
          "aria-expanded": isOpen,
        }),
        editable &&
          button(".quiet.small.danger", "Delete", () =>
            change("delete", { key }, `Deleted ${name}`),
          ),
      ),
    );
    return [row, isOpen && h("tr.open", h("td", { colSpan: row.cells.length }, editor.element))];
  }

  return { element, refresh };
}

function figures(rule) {
  const cell = (value, format) => (value == null ? h("td.muted", "–") : h("td", format(value)));
  const onGold = (share) => [
    percent(share),
    h(
      "span.muted",
      { title: `${percent(rule.precision)} by relaxed match` },
      ` of ${number(rule.judged)}`,
    ),
  ];
  return [
    cell(rule.matches, number),
    [rule.coverage, rule.overlaps, rule.conflicts].map((share) => cell(share, percent)),
    cell(rule.exact_precision, onGold),
    cell(rule.marks?.checked ? rule.marks : null, precision),
  ];
}
