// Requests to the server, and ways to keep their answers in order.

export class Refusal extends Error {
  constructor({ error, offset }) {
    super(error);
    this.offset = offset; // in a pattern, counted in code points
  }
}

/** A GET, or with a body a POST. Text travels in bodies only, never in an address. */
export async function api(path, body) {
  const headers = { "Content-Type": "application/json" };
  const request = body && { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, request).catch(() => {
    throw new Refusal({ error: "The server does not answer. Start wslabel serve again." });
  });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer);
  return answer;
}

/** Returns a function that runs its tasks one after another, in the order given. */
export function queue() {
  let last = Promise.resolve();
  return (task) => (last = last.catch(() => {}).then(task));
}

/** Like `queue`, but of the tasks that are waiting only the newest runs. */
export function newestOnly() {
  const enqueue = queue();
  let newest;
  return (task) => {
    newest = task;
    return enqueue(() => task === newest && task(() => task === newest));
  };
}
