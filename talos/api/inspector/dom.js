// Making and changing elements. A string only ever becomes a text node, so a game's names cannot be markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Text that is the same is left alone, so that it stays selected. */
export function write(node, text) {
  if (node.textContent !== String(text)) node.textContent = text;
}

/** Show a message, or hide its place if there is none. */
export function say(node, text) {
  write(node, text ?? "");
  node.hidden = !text;
}

/** A button that selects an entity; main.js hears the click. */
export function entityLink(id) {
  const link = element("button", "entity", id);
  link.dataset.entity = id;
  return link;
}

export const pressed = (button) => button.getAttribute("aria-pressed") === "true";
export const counted = (number) => number.toLocaleString("en");

const LONGEST = 2000;

/** A value as one short line. */
export function spell(value) {
  const text = spelt(value);
  return text.length > LONGEST ? `${text.slice(0, LONGEST)}… (${counted(text.length)} characters)` : text;
}

function spelt(value) {
  if (typeof value === "number" && !Number.isInteger(value)) {
    return String(Number(Math.abs(value) < 0.001 ? value.toPrecision(1) : value.toFixed(3)));
  }
  if (Array.isArray(value)) return `[${value.map(spelt).join(", ")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, each]) => `${key}: ${spelt(each)}`).join(", ")}}`;
}

let fading;

export function toast(message) {
  say($("toast"), message);
  clearTimeout(fading);
  fading = setTimeout(() => say($("toast"), ""), 8000);
}
