// One search result, in which a drag makes an example.

import { button, fill, h } from "../dom.js";
import { askForLabel, CONTEXT } from "../parts/label-menu.js";
import { overlaps, Passage } from "../parts/passage.js";

export function result(found, draft) {
  const passage = new Passage(found);
  const whole = passage.range(0, passage.tokens.length - 1);
  const examplesAt = (range) =>
    draft.examples().filter(({ origin }) => origin?.id === found.id && overlaps(origin, range));

  passage.selectable(async (range, _, last) => {
    const example = examplesAt(range).find((own) => !own.negative);
    const options = { current: draft.label(), offersContext: Boolean(example) };
    const choice = await askForLabel(passage.tokens[last].word, options);
    if (choice === CONTEXT) {
      const { start, end } = example.origin;
      const inside = { start: Math.max(range.start, start), end: Math.min(range.end, end) };
      await draft.change(example, shifted(inside, -start), "context");
    } else if (choice) await draft.add(choice, { id: found.id, ...range });
  });

  const refuse = button(".link", "Nothing to find here", () =>
    draft.add(draft.label(), { id: found.id, ...whole }, true),
  );
  const sources = h("span.sources");
  const element = h("li", passage.element, h(".about", h("span.id", found.id, sources), refuse));
  let ruled = [];

  function showRuled(highlights) {
    ruled = highlights;
    const names = [...new Set(ruled.map((own) => own.source))].join(", ");
    fill(sources, names && ` · found by ${names}`);
    showExamples();
  }

  function showExamples() {
    const own = examplesAt(whole);
    const marked = own.flatMap((example) =>
      example.highlights.map((highlight) => shifted(highlight, example.origin.start)),
    );
    passage.paint([...ruled, ...found.highlights, ...marked]);
    element.classList.toggle(
      "negative",
      own.some((example) => example.negative),
    );
    refuse.hidden = !draft.label() || own.length > 0;
  }

  showExamples();
  return { element, showExamples, showRuled, place: { id: found.id, ...whole } };
}

const shifted = (range, by) => ({ ...range, start: range.start + by, end: range.end + by });
