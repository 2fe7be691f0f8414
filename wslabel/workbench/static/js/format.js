// Numbers as people read them.

export const number = (value) => value.toLocaleString("en");

export const count = (value, one, many = `${one}s`) =>
  `${number(value)} ${value === 1 ? one : many}`;

export const percent = (share) => `${Math.round(100 * share)}%`;

export const interval = ([low, high]) => `${Math.round(100 * low)}–${percent(high)}`;

export const duration = (seconds) =>
  seconds < 90 ? count(seconds, "second") : count(Math.round(seconds / 60), "minute");

export const sentence = (text) => text[0].toUpperCase() + text.slice(1);
