// What a rule finds: its reading, its count, its commonest texts, and samples to mark.

import { api, newestOnly, queue, Refusal } from "../api.js";
import { button, fill, h, notes } from "../dom.js";
import { count, number } from "../format.js";
import { Passage } from "./passage.js";
import { precision } from "./precision.js";

const SAMPLES = 5;
const inOrder = queue();

/**
 * `inspect(samples)` asks the server, `onError` gets its refusal or null, and `onMark` follows
 * each mark. With `teach`, a wrong mark becomes a negative example. `aside` follows the count.
 */
export function extractions({ inspect, onError, onMark, teach = false, aside }) {
  const [summary, details] = [h(".summary", h(".skeleton")), h(".details")];
  const run = newestOnly();
  let samples = SAMPLES;

  const refresh = () =>
    run(async (isNewest) => {
      let error = null;
      try {
        const found = await inspect(samples);
        if (isNewest()) show(found);
      } catch (refusal) {
        if (!(refusal instanceof Refusal)) throw refusal;
        error = refusal;
        summary.querySelector(".skeleton")?.remove();
      }
      for (const part of [summary, details]) part.classList.toggle("outdated", Boolean(error));
      details.inert = Boolean(error);
      onError(error);
    });

  function show(found) {
    const canMark = !found.veto;
    const focused = [...details.querySelectorAll("button")].indexOf(document.activeElement);
    const [figure, noun] = count(found.count, "match", "matches").split(" ");
    fill(summary, h("p.reading", found.reading), notes(found.notices));
    fill(
      details,
      h(
        ".figures",
        h("p.count", h("b", figure), ` ${noun}`, aside),
        canMark && found.count > 0 && precision(found.precision),
      ),
      found.count > 0 && [
        h("h3", "Most frequent"),
        h("ul.common", found.common.map(commonText)),
        h("h3", canMark ? "Samples: right or wrong?" : "Samples"),
        h(
          "ul.samples",
          found.samples.map((sample) => sampleRow(sample, found)),
        ),
      ],
      found.more && button(".quiet.small", "More samples", () => ((samples += SAMPLES), refresh())),
    );
    details.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
  }

  function sampleRow(sample, { label, signature, veto }) {
    const verdict = (right, name, sign) => {
      const mark = async () => {
        const body = { place: sample.place, label, signature, teach };
        await inOrder(() => api("mark", { ...body, right: sample.right === right ? null : right }));
        await onMark();
      };
      const properties = {
        title: name,
        "aria-label": name,
        "aria-pressed": sample.right === right,
      };
      return button(`.verdict.${name.toLowerCase()}`, sign, mark, properties);
    };
    const verdicts = !veto && [verdict(true, "Right", "✓"), verdict(false, "Wrong", "✕")];
    return h(
      sample.right === false ? "li.rejected" : "li",
      new Passage(sample).element,
      h(".verdicts", verdicts),
    );
  }

  return { summary, details, refresh };
}

const commonText = ([text, times]) =>
  h("li", { title: text }, h("span", text), h("b", number(times)));
