// Joins the panels: watches the game's stamp, tells each panel when its part has changed, and shares the selection.

import { Refusal, adoptCredentials, get, recall, remember } from "./api.js";
import { Chart } from "./chart.js";
import { Clock } from "./clock.js";
import { Details } from "./details.js";
import { $, write } from "./dom.js";
import { Journal } from "./journal.js";
import { Picture } from "./picture.js";
import { Tree } from "./tree.js";

const BEAT_MS = 100;
const RETRY_MS = 1000;

const clock = new Clock(() => orders++);
const tree = new Tree(select);
const picture = new Picture(select);
const details = new Details();
const journal = new Journal();
const chart = new Chart();

let session = null; // null until the game has been reached, and again once it is lost
let pid = null;
let last = null;
let orders = 0; // carried out for the bar's controls
let ordersShown = 0;

function select(id) {
  for (const panel of [tree, picture, details]) panel.select(id);
}

function showLink(state) {
  write($("link"), ($("link").dataset.state = state));
  document.body.classList.toggle("offline", state === "Disconnected" || state === "Locked");
}

async function connect() {
  const { body } = await get("session");
  if (pid !== null && body.pid !== pid) location.reload(); // another game has this port, so nothing shown holds
  const granted = new Set(body.nonce ? body.capabilities : body.anonymous_capabilities);
  [session, pid, last] = [body, body.pid, null];
  $("unlock").hidden = granted.size >= body.capabilities.length;
  clock.allow(granted);
}

async function beat() {
  if (!session) await connect();
  const before = orders, { body: perf, stamp } = await get("perf");
  if (orders !== before) return; // this may be from before a rewind or a pause
  // Only for the person at this page. A program that steps the game must not wait for a picture of each step.
  const pace = orders === ordersShown ? "soon" : "now";
  ordersShown = orders;
  const changed = (part) => stamp[part] !== last?.[part];
  showLink(perf.paused ? "Paused" : "Running");
  clock.show(perf, stamp);
  chart.show(perf, changed("frame"));
  if (stamp.frame < last?.frame) journal.wentBack(stamp.frame);
  journal.follower.soon();
  if (changed("structure") || changed("artifact")) tree.follower[pace]();
  const halted = perf.paused && !picture.paused; // a still picture is worth drawing again, larger
  picture.paused = perf.paused;
  if (changed("revision") || changed("artifact") || halted || pace === "now") {
    for (const panel of [clock, picture, details]) panel.follower[pace]();
  }
  last = stamp;
}

function askForCredentials(reason, needsToken) {
  write($("refusal"), reason);
  $("token-field").hidden = !needsToken && !recall("token");
  $("nonce-field").hidden = !session?.managed;
  for (const name of ["token", "nonce"]) $(name).value = recall(name) ?? "";
  $("credentials").showModal();
  return new Promise((resolve) => $("credentials").addEventListener("close", resolve, { once: true }));
}

async function lose(error) {
  clock.allow(new Set());
  const status = error instanceof Refusal ? error.status : 0;
  showLink([401, 403, 409, 428].includes(status) ? "Locked" : "Disconnected");
  if (status === 409) {
    remember("nonce", ""); // it was another server's
  } else if (status === 401) {
    await askForCredentials(recall("token") ? "That token is not this game's." : "It is served with a token.", true);
  } else if (status === 403 || status === 428) {
    await askForCredentials(error.message, false);
  } else {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  session = null;
}

async function watch() {
  for (;;) {
    if (!document.hidden) await beat().catch(lose);
    await new Promise((resolve) => setTimeout(resolve, BEAT_MS));
  }
}

const KEYS = { " ": "play", ".": "step", f: "focus", Escape: "deselect" };

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || $("credentials").open) return;
  if (event.target.matches("input:not([type=range]), select")) return;
  if (event.key === " " && event.target.matches("button, summary")) return;
  if (event.key === "/") $("search").focus();
  else if (Object.hasOwn(KEYS, event.key)) $(KEYS[event.key]).click();
  else return;
  event.preventDefault();
});
addEventListener("click", (event) => {
  if (event.target.matches("button.entity")) select(event.target.dataset.entity);
});
$("deselect").onclick = () => select(null);
$("unlock").onclick = () => askForCredentials("This session lets its holder do more than others.", false);
$("credentials").onsubmit = () => {
  for (const name of ["token", "nonce"]) remember(name, $(name).value.trim());
  session = null;
};

adoptCredentials();
watch();
