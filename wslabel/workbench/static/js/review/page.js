// What only the model found, each a click away from being a rule.

import { api, newestOnly } from "../api.js";
import { button, emptyState, fill, h, link, pageHeading } from "../dom.js";
import { count, percent } from "../format.js";
import { Passage } from "../parts/passage.js";
import { announceChange, toast } from "../parts/toast.js";
import { refreshState } from "../state.js";

const PAGE = 20;

export function reviewPage() {
  const element = h(".page", h(".skeleton"));
  const run = newestOnly();
  let shown = PAGE;

  const refresh = () =>
    run(async () => {
      const { trained, total, findings } = await api("review", { count: shown });
      const explanation =
        "Only the model finds these, in a sample of your texts. Drag to mend their edges.";
      const nothing = trained
        ? emptyState(
            "Nothing to review",
            "Your rules find all that the model did. ",
            link("train", "Train again"),
            " once they have grown.",
          )
        : emptyState("No model yet", link("train", "Train one"), " to see what your rules miss.");
      fill(
        element,
        pageHeading(
          "Review",
          explanation,
          total > 0 && h("p.tally", h("b", count(total, "finding"))),
        ),
        total ? h("ul.findings.card", findings.map(row)) : nothing,
        total > shown && button(".more", "Show more", () => ((shown += PAGE), refresh())),
      );
    });

  function row(finding) {
    const body = { place: finding.place, label: finding.label };
    const found = { ...body };
    const mark = (right) => api("mark", { ...found, right }).then(refresh);
    const passage = new Passage(finding).selectable((range) => {
      body.place = { id: finding.id, ...range };
      passage.paint([{ ...range, kind: "entity", label: finding.label }]);
    });

    async function makeRule() {
      const rule = await api("review/rule", body);
      announceChange(
        `Saved ${rule.name}, with ${count(rule.count, "match", "matches")}. ${rule.reading}`,
        rule.undo,
      );
      await refresh();
    }

    async function useAsExample() {
      await api("draft/example", body);
      await api("draft/suggest", { label: finding.label }).catch(() => {}); // Build offers it again
      await refreshState();
      sessionStorage.label = finding.label;
      location.hash = "build";
    }

    async function reject() {
      await mark(false);
      toast("Marked as wrong", { onUndo: () => mark(null) });
    }

    return h(
      "li",
      h(
        ".confidence",
        h("b", count(finding.times, "time")),
        h("span", `${percent(finding.confidence)} sure`),
      ),
      passage.element,
      h(
        ".actions",
        button(".small.accent", "Make a rule", makeRule, {
          title: "Save the best rule that finds this and that the model agrees with",
        }),
        button(".small.quiet", "See candidates", useAsExample),
        button(".small.quiet.danger", "Wrong", reject),
      ),
    );
  }

  return { element, refresh };
}
