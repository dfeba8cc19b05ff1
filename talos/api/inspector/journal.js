// Events and errors. Errors have a list of their own, so that a storm of collisions cannot push one out.

import { get } from "./api.js";
import { $, counted, element, entityLink, say, spell, write } from "./dom.js";
import { Follower } from "./follower.js";

const KEPT = 2000; // records in each list
const SHOWN = 200;
const TROUBLE = ["script_error", "script_warning"];

const link = (id) => (id ? entityLink(id) : "");
const extra = (value) => (value === undefined ? "" : ` ${spell(value)}`);
const brief = (text) => (text.length > 2000 ? `${text.slice(0, 2000)}…` : text);
const placed = ({ module, message }) => brief(message.includes(module) ? message : `${module}: ${message}`);

const WORDING = {
  trigger: (r) => [link(r.other), r.entering ? " entered " : " left ", link(r.volume), r.event ? ` (${r.event})` : ""],
  collision: (r) =>
    r.entering ? [link(r.a), " hit ", link(r.b), `, ${spell(r.impulse)} N·s`] : [link(r.a), " left ", link(r.b)],
  custom: (r) => [r.name, extra(r.data), r.by ? " by " : "", link(r.by)],
  log: (r) => [link(r.entity), r.entity ? " " : "", brief(r.message), extra(r.data)],
  ui: (r) => [[r.what, r.screen, r.id, r.name, r.message].filter(Boolean).join(" "), extra(r.value)],
  script_warning: (r) => [link(r.entity), ` ${placed(r)} (${r.code})`],
  script_error: (r) => [
    link(r.entity),
    ` ${placed(r)} (in ${r.phase})`,
    r.traceback ? element("details", "", element("summary", "", "traceback"), element("pre", "", r.traceback)) : "",
  ],
  back: () => ["the game went back to this frame; the events above are from before it did"],
  missed: (r) => [`${counted(r.count)} events were no longer kept when the inspector asked`],
};

function line(record) {
  const { seq, frame, time, type, ...rest } = record, known = Object.hasOwn(WORDING, type);
  const words = element("div", "", ...(known ? WORDING[type](record) : [spell(rest)]));
  return element("li", "", element("span", "", frame), element("span", known ? `kind ${type}` : "kind", type), words);
}

export class Journal {
  follower = new Follower(() => this.#fetch(), (refusal) => say($("no-records"), refusal.message));
  #seq = 0;
  #lists = { events: [], errors: [] }; #counts = { events: 0, errors: 0 }; #showing = "events";
  #lines = new WeakMap();

  constructor() {
    for (const name of Object.keys(this.#lists)) {
      $(`show-${name}`).onclick = () => {
        this.#showing = name;
        this.#draw(true);
      };
    }
    $("sift").oninput = () => this.#draw(true);
    $("clear").onclick = () => {
      [this.#lists[this.#showing], this.#counts[this.#showing]] = [[], 0];
      this.#draw(true);
    };
    $("records").onscroll = () => this.#atEnd() && this.#draw();
    this.#draw();
  }

  wentBack(frame) {
    this.#lists.events.push({ type: "back", frame });
    this.#draw();
  }

  async #fetch() {
    const { body: records } = await get("events", { after_seq: this.#seq });
    if (!records.length) return;
    const missed = records[0].seq - this.#seq - 1;
    if (missed > 0) this.#lists.events.push({ type: "missed", frame: records[0].frame, count: missed });
    this.#seq = records.at(-1).seq;
    this.#add("events", records);
    this.#add("errors", records.filter((record) => TROUBLE.includes(record.type)));
    this.#draw();
  }

  #add(name, records) {
    this.#lists[name] = [...this.#lists[name], ...records].slice(-KEPT);
    this.#counts[name] += records.length;
  }

  #atEnd() {
    const list = $("records");
    return list.scrollHeight - list.scrollTop - list.clientHeight < 8;
  }

  #draw(afresh = false) {
    write($("event-count"), counted(this.#counts.events));
    write($("error-count"), counted(this.#counts.errors));
    $("error-count").classList.toggle("alarm", this.#counts.errors > 0);
    for (const name of Object.keys(this.#lists)) $(`show-${name}`).ariaPressed = name === this.#showing;
    if (!afresh && !this.#atEnd()) return; // somebody has scrolled up to read
    const list = $("records"), text = $("sift").value.trim().toLowerCase();
    const holds = (record) => Object.values(record).some((value) => mentions(value, text));
    const records = (text ? this.#lists[this.#showing].filter(holds) : this.#lists[this.#showing]).slice(-SHOWN);
    for (const record of records) if (!this.#lines.has(record)) this.#lines.set(record, line(record));
    const lines = new Set(records.map((record) => this.#lines.get(record)));
    for (const node of [...list.children]) if (afresh || !lines.has(node)) node.remove();
    list.append(...[...lines].filter((node) => !node.isConnected));
    list.scrollTop = list.scrollHeight;
    say($("no-records"), records.length ? "" : text ? "Nothing matches." : `No ${this.#showing}.`);
  }
}

function mentions(value, text) {
  return (typeof value === "string" ? value : JSON.stringify(value)).toLowerCase().includes(text);
}
