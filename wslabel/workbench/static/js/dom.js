// Elements are built from nodes and strings, never from markup, so no text can become HTML.

/** `h("button.small", {onclick}, "Save")`. Null, false and empty children are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  const isShown = (child) => child != null && child !== false && child !== "";
  element.replaceChildren(...children.flat(Infinity).filter(isShown));
  return element;
}

/** It ignores clicks while its action is under way, so a double click does nothing twice. */
export function button(classes, text, action, properties = {}) {
  const onclick = async (event) => {
    event.stopPropagation();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await action();
    } finally {
      element.ariaBusy = null;
    }
  };
  const element = h(`button${classes}`, { type: "button", onclick, ...properties }, text);
  return element;
}

export const note = (kind, ...content) => h(`p.note.${kind}`, content);

export const notes = (messages = []) => messages.map((message) => note("warning", message));

export const emptyState = (title, ...content) => h(".empty", h("h2", title), h("p", content));

export const link = (page, text) => h("a", { href: `#${page}` }, text);

export const pageHeading = (title, explanation, ...actions) =>
  h(".page-heading", h("div", h("h1", title), h("p", explanation)), actions);

/** A row of buttons of which one is pressed. `options` holds pairs of a value and its text. */
export const tabs = (options, current, choose) =>
  h(
    ".tabs",
    options.map(([value, text]) =>
      button("", text, () => choose(value), { "aria-pressed": value === current }),
    ),
  );
