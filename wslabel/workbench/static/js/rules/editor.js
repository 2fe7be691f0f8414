// A saved rule's fields, beside what it would find with them.

import { api } from "../api.js";
import { button, fill, h, note } from "../dom.js";
import { extractions } from "../parts/extractions.js";
import { patternEditor } from "../parts/pattern-editor.js";

const TITLES = {
  pattern: "Pattern",
  regex: "Regular expression",
  terms: "Terms, one on each line",
};
const asText = (value) => (Array.isArray(value) ? value.join("\n") : value.trim());

export function ruleEditor({ key, editable, veto }, { save, close, onMark }) {
  const form = h(".fields");
  const unsaved = `unsaved ${key}`; // outlives a reload
  let changes = JSON.parse(sessionStorage[unsaved] ?? "{}");
  let showError = (error) => error && fill(form, note("error", error.message));

  const found = extractions({
    inspect: (samples) => api("rules/inspect", { key, changes, samples }),
    onError: (error) => showError(error),
    onMark: () => Promise.all([found.refresh(), onMark()]),
    canMark: !veto,
  });

  function showFields(saved) {
    const way = Object.keys(TITLES).find((own) => own in saved);
    const shown = (name) => asText(changes[name] ?? saved[name]);
    const inputs = {
      name: h("input", { value: shown("name"), oninput: edit }),
      label: h("input", { value: shown("label"), oninput: edit }),
    };
    const editor = way && patternEditor(shown(way), TITLES[way], edit);
    const problem = h("div");
    if (editor) inputs[way] = editor.input;
    showError =
      editor?.showError ?? ((error) => fill(problem, error && note("error", error.message)));

    function edit() {
      const edited = Object.entries(inputs).filter(
        ([name, { value }]) => value !== asText(saved[name]),
      );
      const parsed = (name, text) =>
        name === "terms" ? text.split("\n").map(asText).filter(Boolean) : text;
      changes = Object.fromEntries(edited.map(([name, { value }]) => [name, parsed(name, value)]));
      sessionStorage[unsaved] = JSON.stringify(changes);
      found.refresh();
    }

    async function finish(isSaved) {
      if (isSaved && Object.keys(changes).length) await save(changes);
      sessionStorage.removeItem(unsaved);
      close();
    }

    fill(
      form,
      h(".pair", h("label", "Name", inputs.name), h("label", "Label", inputs.label)),
      editor
        ? h("label", TITLES[way], editor.element)
        : note("info", "Its terms are in a file of their own."),
      problem,
      found.summary,
      h(
        ".actions",
        button(".primary", "Save", () => finish(true)),
        button(".quiet", "Cancel", () => finish(false)),
      ),
    );
  }

  if (editable) api("rules/definition", { key }).then(showFields).then(found.refresh);
  else {
    fill(form, note("info", "This rule is written in Python. Edit it in its file."));
    found.refresh();
  }
  return { key, element: h(".rule-editor", form, found.details) };
}
