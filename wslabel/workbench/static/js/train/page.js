// Train a model, and see how rules, model and union do.

import { api } from "../api.js";
import { fill, h, pageHeading } from "../dom.js";
import { onState, state } from "../state.js";
import { mistakeBrowser } from "./mistakes.js";
import { scoreTable } from "./scores.js";
import { trainerCard } from "./trainer.js";

export function trainPage(signal) {
  const [trainer, browser, scores] = [trainerCard(), mistakeBrowser(), h("div")];
  const explanation = "A model learns from what your rules find, and then finds what they miss.";
  let stage = state.training.state;

  async function refresh() {
    const table = await api("scores");
    trainer.show(table);
    fill(scores, scoreTable(table));
    await browser.show(Object.keys(table.sides));
  }

  onState(() => {
    trainer.show();
    if (stage !== (stage = state.training.state) && stage === "finished") refresh();
  }, signal);

  const heading = pageHeading("Train", explanation);
  return { element: h(".page", heading, trainer.element, scores, browser.element), refresh };
}
