// Start training, follow it, and cancel it.

import { api } from "../api.js";
import { button, fill, h, link, note, notes } from "../dom.js";
import { count, duration, percent } from "../format.js";
import { refreshState, state } from "../state.js";

export function trainerCard() {
  const [status, messages] = [h(".status"), h(".messages")];
  const checkbox = h("input", { type: "checkbox" });
  const option = h(
    "label.option",
    checkbox,
    "Learn from half of the gold too, and score on the other half",
  );
  const send = (path, body) => api(`training/${path}`, body).then(refreshState);
  const start = button(".primary", "Train", () =>
    send("start", { learn_from_gold: checkbox.checked }),
  );
  const cancel = button("", "Cancel", () => send("cancel", {}));
  const element = h(".card.trainer", h(".row", status, start, cancel), option, messages);
  let trained = {};

  function show(table = trained) {
    trained = table;
    const { state: stage, notices, error } = state.training;
    const isRunning = stage === "running";
    [start.hidden, cancel.hidden, option.hidden] = [
      isRunning,
      !isRunning,
      isRunning || state.gold < 2,
    ];
    start.textContent = trained.finished ? "Train again" : "Train";
    start.disabled = !state.rules && !state.votes && !(checkbox.checked && !option.hidden);
    fill(status, isRunning ? progress(state.training) : summary(trained));
    fill(
      messages,
      error && note("error", error),
      stage === "cancelled" && note("info", "Training was cancelled."),
      notes(notices),
    );
  }

  checkbox.onchange = () => show();
  show();
  return { element, show };
}

function progress({ stage, share, seconds }) {
  const isMeasured = share !== undefined;
  const left = isMeasured ? `${percent(share)}, about ${duration(seconds)} left. ` : "";
  return [
    h("b", stage),
    h("progress", isMeasured ? { value: share } : {}),
    h("p", `${left}You can go on working on the other pages.`),
  ];
}

function summary({ finished, stale, command }) {
  if (finished) {
    const when = new Date(1000 * finished).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
    return [
      h("b", `Trained on ${when}${stale ? ". The rules have changed since." : ""}`),
      h("p", link("review", "Review what only the model found"), ", or run it on new texts:"),
      h("code", command),
    ];
  }
  if (!state.rules && !state.votes)
    return [
      h("b", "There are no rules to learn from"),
      h("p", link("build", "Mark an example"), " to make one."),
    ];
  const plan = `${state.model ?? "DistilBERT"} will learn from ${state.rules ? count(state.rules, "rule") : "the texts' votes"} on this computer.`;
  return [h("b", "No model yet"), h("p", plan)];
}
