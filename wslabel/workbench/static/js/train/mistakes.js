// Where a side and the gold disagree.

import { api, newestOnly } from "../api.js";
import { button, fill, h, tabs } from "../dom.js";
import { number } from "../format.js";
import { Passage } from "../parts/passage.js";
import { SIDES } from "./scores.js";

const PAGE = 20;
const KINDS = {
  missed: "Missed",
  spurious: "Not in the gold",
  edges: "Wrong edges",
  label: "Wrong label",
};

export function mistakeBrowser() {
  const element = h("section");
  const run = newestOnly();
  let sides = [];
  let asked = { side: "union", kind: null, count: PAGE };

  function ask(changes) {
    asked = { ...asked, count: PAGE, ...changes };
    return run(async () => {
      if (!sides.length) return fill(element);
      const side = sides.includes(asked.side) ? asked.side : sides[0];
      const { kinds, mistakes, more } = await api("scores/mistakes", { ...asked, side });
      const present = Object.keys(KINDS).filter((kind) => kinds[kind] || kind === asked.kind);
      const options = [
        [null, "All"],
        ...present.map((kind) => [kind, `${KINDS[kind]} ${number(kinds[kind] ?? 0)}`]),
      ];
      const key = h(
        "p.passage.last",
        h("span.gold.opens.closes", "gold"),
        " ",
        h("span.predicted", "found"),
      );
      fill(
        element,
        h(
          ".heading",
          h("h2", "Errors"),
          sides.length > 1 &&
            tabs(
              sides.map((own) => [own, SIDES[own]]),
              side,
              (own) => ask({ side: own, kind: null }),
            ),
          tabs(options, asked.kind, (kind) => ask({ kind })),
          key,
        ),
        mistakes.length ? h("ul.mistakes.card", mistakes.map(row)) : h("p.hint", "None."),
        more && button(".more", "Show more", () => ask({ count: asked.count + PAGE })),
      );
    });
  }

  return { element, show: (available, label) => ((sides = available), ask({ ...asked, label })) };
}

function row(mistake) {
  const labels = [...new Set(mistake.highlights.map((own) => own.label))].join(" taken for ");
  const sources = mistake.sources.length ? `, by ${mistake.sources.join(", ")}` : "";
  const about = h(".about", h("b", KINDS[mistake.kind]), h("span", labels + sources));
  return h("li", about, new Passage(mistake).element);
}
