// Train a model, and see how rules, model and union do.

import { api } from "../api.js";
import { fill, h, pageHeading } from "../dom.js";
import { onState, state } from "../state.js";
import { mistakeBrowser } from "./mistakes.js";
import { scoreTable } from "./scores.js";
import { trainerCard } from "./trainer.js";

export function trainPage(signal) {
  const [trainer, browser, scores] = [trainerCard(), mistakeBrowser(), h("div", h(".skeleton"))];
  const explanation = "A model learns from what your rules find, and then finds what they miss.";
  let stage = state.training.state;
  let table;
  let label = null;

  async function refresh() {
    table = await api("scores");
    trainer.show(table);
    await showScores(label);
  }

  function showScores(chosen) {
    const reports = Object.values(table.sides);
    label = reports.some((report) => Object.hasOwn(report.labels, chosen)) ? chosen : null;
    fill(scores, scoreTable(table, label, showScores));
    return browser.show(Object.keys(table.sides), label);
  }

  onState(() => {
    trainer.show();
    if (stage !== (stage = state.training.state) && stage === "finished") refresh();
  }, signal);

  const heading = pageHeading("Train", explanation);
  return { element: h(".page", heading, trainer.element, scores, browser.element), refresh };
}
