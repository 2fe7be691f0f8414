// A label's colour, its chip, and the row of labels to choose from.

import { button, h } from "../dom.js";
import { state } from "../state.js";

const HUES = [42, 195, 330, 140, 265, 18, 85, 222];

export function tint(element, label) {
  const known = state.labels.indexOf(label);
  element.style.setProperty("--hue", HUES[(known < 0 ? state.labels.length : known) % HUES.length]);
  return element;
}

export const chip = (label, prefix = "") => tint(h("span.chip", prefix + label), label);

/** The label that a digit key stands for. */
export const labelForKey = (key) => (/^[1-9]$/.test(key) ? state.labels[key - 1] : undefined);

export const labelButtons = (choose, current) =>
  state.labels.map((label, index) => {
    const content = [label, index < 9 && h("kbd", String(index + 1))];
    const pressed = { "aria-pressed": label === current };
    return tint(
      button(".label", content, () => choose(label), pressed),
      label,
    );
  });

export function newLabelInput(choose) {
  const placeholder = state.labels.length ? "New label…" : "Name a label, like CITY";
  const input = h("input.new-label", { placeholder, maxLength: 60, "aria-label": "New label" });
  input.addEventListener("keydown", (event) => {
    const typed = input.value.trim();
    if (event.key !== "Enter" || event.isComposing || !typed) return;
    input.value = "";
    choose(state.labels.find((label) => label.toLowerCase() === typed.toLowerCase()) ?? typed);
  });
  return input;
}
