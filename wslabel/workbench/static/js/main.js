// The frame around the pages, and the choice of a page by the address.

import { Refusal } from "./api.js";
import { fill, h, note } from "./dom.js";
import { count, number, percent } from "./format.js";
import { onState, refreshState, state } from "./state.js";
import { toast } from "./parts/toast.js";
import { buildPage } from "./builder/page.js";
import { rulesPage } from "./rules/page.js";
import { goldPage } from "./gold/page.js";
import { trainPage } from "./train/page.js";
import { reviewPage } from "./review/page.js";

// A page takes a signal that ends with it, and returns its `element` and how to `refresh` it.
const PAGES = {
  build: { title: "Build", open: buildPage },
  rules: { title: "Rules", open: rulesPage, badge: () => state.rules && number(state.rules) },
  gold: { title: "Gold", open: goldPage, badge: () => state.gold && number(state.gold) },
  train: { title: "Train", open: trainPage, badge: trainingBadge },
  review: { title: "Review", open: reviewPage },
};
const part = (selector) => document.querySelector(selector);
const steps = Object.entries(PAGES).map(([name, { title, badge }]) => {
  const counter = h("span.badge");
  return { name, badge, counter, anchor: h("a", { href: `#${name}` }, title, counter) };
});
let page, leaving, hadProblems;

function trainingBadge() {
  const { state: stage, share } = state.training;
  return stage === "running" && (share === undefined ? "…" : percent(share));
}

function showState() {
  for (const { badge, counter } of steps) fill(counter, badge?.() || "");
  if (state.corpus)
    fill(part(".corpus"), `${state.corpus} · ${count(state.documents, "document")}`);
  part(".top .waiting").classList.toggle("shown", Boolean(state.preparing));
  fill(
    part(".problems"),
    state.problems.map((problem) => note("error", problem)),
  );
  if (hadProblems && !state.problems.length) page?.refresh();
  hadProblems = state.problems.length > 0;
}

function openPage() {
  const asked = location.hash.slice(1);
  const name = Object.hasOwn(PAGES, asked) ? asked : "build";
  for (const step of steps) step.anchor.ariaCurrent = step.name === name ? "page" : null;
  document.title = `${PAGES[name].title} · wslabel`;
  leaving?.abort();
  leaving = new AbortController();
  page = PAGES[name].open(leaving.signal);
  fill(part("main"), page.element).scrollTop = 0;
  (page.element.querySelector("[type=search]") ?? part("main")).focus();
  page.refresh();
}

fill(
  part("nav"),
  steps.map((step) => step.anchor),
);
onState(showState);
addEventListener("unhandledrejection", (event) => {
  toast(event.reason.message, { isError: true });
  if (event.reason instanceof Refusal) event.preventDefault();
});
await refreshState();
openPage();
addEventListener("hashchange", () => {
  openPage();
  refreshState();
});
// Another tab or an editor may have changed the files, as undoing does.
for (const event of ["focus", "undone"]) {
  addEventListener(event, () => refreshState().then(() => page.refresh()));
}
