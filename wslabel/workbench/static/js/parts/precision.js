// A precision estimate from marks, with its 95% interval drawn as a bar.

import { h } from "../dom.js";
import { interval, percent } from "../format.js";

export function bar(low, high, point) {
  const element = h(".bar", h(".range"), point !== undefined && h(".point"));
  for (const [name, share] of Object.entries({ low, high, point })) {
    element.style.setProperty(`--${name}`, `${100 * share}%`);
  }
  return element;
}

export function precision({ right, checked, interval: bounds }) {
  if (!checked) return h(".precision.unknown", "Mark samples to estimate precision");
  const title = `${right} of ${checked} right. The range is a 95% interval.`;
  const estimate = h("span", h("b", percent(right / checked)), ` right (${right}/${checked})`);
  return h(
    ".precision",
    { title },
    estimate,
    h("span.muted", interval(bounds)),
    bar(...bounds, right / checked),
  );
}
