// What every page knows of the workbench. It is asked for again while something is under way.

import { api, newestOnly } from "./api.js";

const POLL_MS = 500;
const changes = new EventTarget();
const run = newestOnly();
let timer;

export const state = { labels: [], drafts: [], problems: [], training: {} };

export const onState = (listener, signal) =>
  changes.addEventListener("state", listener, { signal });

export const refreshState = () =>
  run(async () => {
    clearTimeout(timer);
    try {
      const fresh = await api("state");
      // A new label goes last, so that the others keep their keys and colours.
      Object.assign(state, fresh, { labels: [...new Set([...state.labels, ...fresh.labels])] });
    } catch (error) {
      state.problems = [error.message];
    }
    changes.dispatchEvent(new Event("state"));
    if (state.problems.length) timer = setTimeout(refreshState, 4 * POLL_MS);
    else if (state.training.state === "running" || state.preparing || state.warming) {
      timer = setTimeout(refreshState, POLL_MS);
    }
  });
