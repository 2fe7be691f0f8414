// Precision, recall and F1 of each side on the gold.

import { emptyState, h, link, notes, tabs } from "../dom.js";
import { count, interval, percent } from "../format.js";
import { bar } from "../parts/precision.js";

export const SIDES = { rules: "Rules", model: "Model", union: "Union", current: "Rules now" };

export function scoreTable(table, label, choose) {
  const reports = Object.entries(table.sides);
  if (!reports.length) {
    const advice = table.gold.scored
      ? "Make a rule first."
      : [link("gold", "Annotate some gold"), " to see how well this works. "];
    return emptyState("No scores yet", advice, leftOut(table.gold));
  }
  const labels = [...new Set(reports.flatMap(([, report]) => Object.keys(report.labels)))];
  const options = [[null, "All labels"], ...labels.map((own) => [own, own])];
  const kind = (name, title) => h("th.kind", { colSpan: 4, title }, name);
  const measures = ["Precision", "Recall", "F1", "95% interval"];
  return h(
    "section",
    h(
      ".heading",
      h("h2", `Scores on ${count(table.gold.scored, "gold passage")}`),
      labels.length > 1 && tabs(options, label, choose),
    ),
    h(
      "table.scores.card",
      h(
        "thead",
        h(
          "tr",
          h("th"),
          kind("Exact match", "The same words and label"),
          kind("Relaxed match", "The same label, and two words in common, or the only one"),
        ),
        h(
          "tr",
          h("th"),
          [...measures, ...measures].map((name) => h("th", name)),
        ),
      ),
      h(
        "tbody",
        reports.map(([side, report]) => row(side, label === null ? report : report.labels[label])),
      ),
    ),
    h(
      "p.hint",
      "Precision is how much of what it finds is right, and recall how much of the gold it finds. ",
      "F1 balances the two. ",
      table.sides.union && "The union is rules and model together. ",
      leftOut(table.gold),
    ),
    notes(table.notices),
  );
}

function row(side, scores) {
  const cells = ({ precision, recall, f1, f1_interval: bounds }) => [
    h("td", percent(precision)),
    h("td", percent(recall)),
    h("td", h("b", percent(f1))),
    h("td", bounds && h(".spread", bar(...bounds, f1), h("span.muted", interval(bounds)))),
  ];
  const figures = scores
    ? [scores.exact, scores.relaxed].map(cells)
    : h("td.muted", { colSpan: 8 }, "–");
  return h("tr", h("th", SIDES[side]), figures);
}

function leftOut({ rules, taught, later }) {
  const reasons = [
    rules && `${count(rules, "passage")} used for rules`,
    taught && `${count(taught, "passage")} used for training`,
    later && `${count(later, "passage")} annotated after training (train again to count them)`,
  ].filter(Boolean);
  return reasons.length > 0 && `Not scored: ${reasons.join("; ")}.`;
}
