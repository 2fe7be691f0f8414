// What to do, shown while there is no example.

import { h, link, note } from "../dom.js";
import { count } from "../format.js";
import { Passage } from "../parts/passage.js";
import { state } from "../state.js";

const WORDS = "Even the mayor of New Orleans came".split(" ");
const ILLUSTRATION = {
  tokens: WORDS.map((word, index) => [index, index + 1, word, " "]),
  highlights: [{ start: 4, end: 6, kind: "entity", label: "CITY" }],
  cut: [false, false],
};

const step = (title, ...content) => h("li", h("b", title), content);

export function welcome() {
  const next = [
    `You have ${count(state.rules, "rule")}. Add more, `,
    link("gold", "annotate some gold"),
    " to measure them, or ",
    link("train", "train a model"),
    ".",
  ];
  return h(
    ".welcome",
    h("h1", state.rules ? "Show another example" : "Show one example, get a rule"),
    h(
      "ol",
      step("Search", h("p", "for a word that is in or near what you want.")),
      step(
        "Drag",
        h("p", "over the words to find, and pick their label."),
        new Passage(ILLUSTRATION).element,
      ),
      step("Accept", h("p", "the suggested rule that finds the right things.")),
    ),
    state.rules ? note("info", next) : state.hint && note("info", state.hint),
  );
}
