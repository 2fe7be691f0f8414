// A saved rule's fields, beside what it would find with them.

import { api } from "../api.js";
import { button, fill, h, note } from "../dom.js";
import { extractions } from "../parts/extractions.js";
import { patternEditor } from "../parts/pattern-editor.js";

const TITLES = {
  pattern: "Pattern",
  regex: "Regular expression",
  terms: "Words or phrases, one on each line",
};
const asText = (value) => (Array.isArray(value) ? value.join("\n") : value.trim());

/** `blank` stands in for the saved fields of a rule that has no `key` yet. */
export function ruleEditor({ key, editable, blank }, { save, close, onMark }) {
  const form = h(".fields");
  const unsaved = `unsaved ${key}`; // outlives a reload
  let changes = JSON.parse(sessionStorage[unsaved] ?? "{}");
  let showError = (error) => error && fill(form, note("error", error.message));

  const isEmpty = () => blank && !changes.terms?.length;
  const found = extractions({
    inspect: (samples) => api("rules/inspect", { key, changes: { ...blank, ...changes }, samples }),
    onError: (error) => showError(error),
    onMark: () => Promise.all([found.refresh(), onMark()]),
  });

  function preview() {
    found.summary.hidden = found.details.hidden = isEmpty();
    if (!isEmpty()) found.refresh();
  }

  function showFields(saved) {
    const way = Object.keys(TITLES).find((own) => own in saved);
    const shown = (name) => asText(changes[name] ?? saved[name]);
    const inputs = {
      name: h("input", { value: shown("name"), oninput: edit }),
      label: h("input", { value: shown("label"), oninput: edit }),
    };
    const veto = h("input", {
      type: "checkbox",
      checked: changes.veto ?? saved.veto,
      oninput: edit,
    });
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
      if (veto.checked !== Boolean(saved.veto)) changes.veto = veto.checked;
      sessionStorage[unsaved] = JSON.stringify(changes);
      preview();
    }

    async function finish(isSaved) {
      const given = { ...blank, ...changes };
      if (isSaved && Object.keys(given).length) await save(given);
      sessionStorage.removeItem(unsaved);
      close();
    }

    fill(
      form,
      h(".pair", h("label", "Name", inputs.name), h("label", "Label", inputs.label)),
      editor
        ? h("label", TITLES[way], editor.element)
        : note("info", "Its terms are in a file of their own."),
      h("label.option", veto, "Rule these out: no other rule may give them this label"),
      problem,
      found.summary,
      h(
        ".actions",
        button(".primary", "Save", () => finish(true)),
        button(".quiet", "Cancel", () => finish(false)),
      ),
    );
  }

  if (blank) {
    showFields(blank);
    preview();
  } else if (editable) api("rules/definition", { key }).then(showFields).then(preview);
  else {
    fill(form, note("info", "This rule comes from Python or spaCy. Edit it in its file."));
    found.refresh();
  }
  return { key, element: h(".rule-editor", form, found.details) };
}
