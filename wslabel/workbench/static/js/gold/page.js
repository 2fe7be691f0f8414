// Annotate one random passage after another.

import { api, queue } from "../api.js";
import { button, emptyState, fill, h, link, pageHeading } from "../dom.js";
import { count, number } from "../format.js";
import { labelButtons, labelForKey, newLabelInput } from "../parts/labels.js";
import { toast } from "../parts/toast.js";
import { refreshState, state } from "../state.js";
import { Annotator } from "./annotator.js";

const LEGEND = [
  [["←", "→", "↑", "↓"], "move"],
  [["Shift", "→"], "select"],
  [["1"], "label"],
  [["⌫"], "remove"],
  [[], "or drag with the mouse"],
];

export function goldPage(signal) {
  const element = h(".page.gold");
  const labelRow = h(".choices");
  const inOrder = queue();
  let view, annotator;
  let label = state.labels[0];
  let isTurning = false;

  function save(progress) {
    const own = annotator;
    const body = { id: view.passage.id, spans: own.spans, state: progress };
    return inOrder(async () => {
      await api("gold/save", { ...body, known: own.saved });
      own.saved = body.spans;
    });
  }

  /** Keys pressed meanwhile are dropped, or they would confirm a passage that nobody has read. */
  async function turn(number, progress) {
    if (isTurning || number < 0) return;
    isTurning = true;
    try {
      if (progress) await save(progress);
      const next = await inOrder(() => api("gold", { number }));
      if (JSON.stringify(next) !== JSON.stringify(view)) show(next);
      refreshState();
    } finally {
      isTurning = false;
    }
  }

  const isNew = () => view.number === view.done;
  const back = () => turn(view.number - 1);
  const confirm = () => annotator && turn(isNew() ? null : view.number + 1, "done");
  const skip = () => annotator && (isNew() ? turn(null, "skipped") : turn(null));

  function chooseLabel(chosen) {
    label = chosen;
    if (!state.labels.includes(label)) state.labels.push(label);
    showLabels();
  }

  function showLabels() {
    fill(labelRow, labelButtons(chooseLabel, label), newLabelInput(chooseLabel));
  }

  function currentLabel() {
    if (!label) {
      toast("Name a label first.");
      labelRow.querySelector("input").focus();
    }
    return label;
  }

  function show(next) {
    const cursor = next.passage?.id === view?.passage?.id ? annotator?.cursor : undefined;
    view = next;
    annotator =
      view.passage && new Annotator(view.passage, cursor, currentLabel, () => save("open"));
    const keyed = (classes, text, key, action, properties) =>
      button(classes, [text, h("kbd", key)], action, properties);
    const position = `Passage ${number(view.number + 1)}${isNew() ? "" : ` of ${number(view.done)}`}`;
    const tally = h("p.tally", h("b", count(view.done, "passage")), count(view.spans, "span"));
    showLabels();
    fill(
      element,
      pageHeading(
        "Gold",
        "Mark everything there is to find in these random passages. Aim for 100 spans or more.",
        tally,
      ),
      annotator
        ? h(
            ".card.sheet",
            labelRow,
            annotator.passage.element,
            h(".about", h("span", position), h("span.id", view.passage.id)),
          )
        : emptyState("Every passage is done", link("train", "See the scores"), "."),
      h(
        ".actions",
        keyed("", "Back", "B", back, { disabled: !view.number }),
        annotator && keyed("", isNew() ? "Skip" : "To the newest", "S", skip),
        annotator && keyed(".primary", "Done, next", "Enter", confirm),
      ),
      annotator &&
        h(
          ".legend",
          LEGEND.map(([keys, text]) =>
            h(
              "span",
              keys.map((key) => h("kbd", key)),
              text,
            ),
          ),
        ),
      h("p.hint", "Saved in ", h("code", view.file)),
    );
  }

  function onKey(event) {
    if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey || !view)
      return;
    if (event.key === "Enter" && event.target.matches("button:focus-visible")) return;
    const turning = { Enter: confirm, s: skip, b: back, S: skip, B: back }[event.key];
    const chosen = labelForKey(event.key);
    if (turning) event.repeat || turning();
    else if (!annotator || isTurning) return;
    else if (chosen) {
      chooseLabel(chosen);
      annotator.labelSelection();
    } else if (!annotator.press(event)) return;
    event.preventDefault();
  }

  addEventListener("keydown", onKey, { signal });
  return { element, refresh: () => turn(!view || isNew() ? null : view.number) };
}
