// The examples of a draft. A drag in one marks its context.

import { button, h } from "../dom.js";
import { count } from "../format.js";
import { overlaps, Passage } from "../parts/passage.js";

let areNegativesShown = false;

export function exampleList(examples, change) {
  const positives = examples.filter((example) => !example.negative);
  const negatives = examples.filter((example) => example.negative);
  const hint = positives.length
    ? "Optional: drag over the words that give it away, to mark them as context."
    : "Drag over some words in a search result to add an example.";
  const list = (own) =>
    h(
      "ul.examples.card",
      own.map((example) => exampleRow(example, change)),
    );
  // Folded away, or each wrong mark would push the samples from under the pointer.
  const folded = h(
    "details.negatives",
    { open: areNegativesShown, ontoggle: () => (areNegativesShown = folded.open) },
    h("summary", count(negatives.length, "negative example")),
    list(negatives),
  );
  return [
    positives.length > 0 && list(positives),
    h(".under-examples", h("p.hint", hint), negatives.length > 0 && folded),
  ];
}

function exampleRow(example, change) {
  const passage = new Passage(example);
  if (!example.negative) {
    passage.selectable((range, from, to) => {
      const isClicked = (own) => from === to && own.kind === "context" && overlaps(own, range);
      const clicked = example.highlights.find(isClicked);
      return clicked ? change(example, clicked, "nothing") : change(example, range, "context");
    });
  }
  const whole = passage.range(0, passage.tokens.length - 1);
  const remove = () => change(example, whole, "nothing");
  return h(
    example.negative ? "li.negative" : "li",
    h("span.sign", example.negative ? "Not in" : "Find"),
    passage.element,
    button(".quiet.icon", "×", remove, { title: "Remove", "aria-label": "Remove the example" }),
  );
}
