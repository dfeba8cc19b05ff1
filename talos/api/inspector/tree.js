// The entity tree. The server lays it out, and only the rows near those on screen are fetched or have elements.

import { get } from "./api.js";
import { $, counted, element, say, write } from "./dom.js";
import { Follower } from "./follower.js";

const ROW = 24; // pixels, as in the stylesheet
const MARGIN = 60; // rows fetched beyond each edge
const MOST = 1000; // rows, and open entities, in one request
const TALLEST = 16e6; // pixels; browsers cap an element's height

/** Split "tag:coin gold" into the parameters of GET /tree. */
function searchFor(text) {
  const query = { tag: [], component: [] }, words = [];
  for (const word of text.trim().split(" ")) {
    const filter = /^(tag|component):(.*)$/.exec(word);
    if (!filter) words.push(word);
    else if (filter[2]) query[filter[1]].push(filter[2]);
  }
  return { ...query, search: words.join(" ").trim() };
}

export class Tree {
  follower = new Follower(() => this.#fetch(), (refusal) => say($("no-rows"), refusal.message), { least: 300 });
  #choose; #open = new Set(); #selected = null; #reveal = null;
  #page = { rows: [], cursor: 0, total: 0 }; #flat = false;
  #elements = new Map();
  #goal = null; // a row that the keys have moved to, but that has not been fetched

  constructor(choose) {
    this.#choose = choose;
    $("search").oninput = () => {
      $("tree").scrollTop = 0;
      this.#reveal = $("search").value ? null : this.#selected;
      this.follower.now();
    };
    $("search").onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      $("tree").focus();
      this.#goal = 0;
      this.follower.now();
    };
    $("tree").onscroll = () => this.#cover();
    $("tree").onkeydown = (event) => this.#key(event);
    $("tree").onclick = ({ target }) => {
      const row = target.closest(".row")?.shown;
      if (row && target.matches(".twist") && this.#foldable(row)) this.#fold(row.id);
      else if (row) this.#choose(row.id);
    };
    new ResizeObserver(() => this.#cover()).observe($("tree"));
  }

  select(id) {
    this.#selected = id;
    const index = this.#indexOf(id);
    if (index !== null) {
      this.#scrollTo(index);
    } else if (id !== null) {
      this.#reveal = id;
      this.follower.now();
    }
    this.#draw();
  }

  #indexOf(id) {
    const at = this.#page.rows.findIndex((row) => row.id === id);
    return at < 0 ? null : this.#page.cursor + at;
  }

  #foldable = (row) => row.children > 0 && !this.#flat;

  #fold(id) {
    if (!this.#open.delete(id)) this.#open.add(id);
    this.follower.now();
  }

  /** Rows passed for each pixel scrolled. Above 1 / ROW only for a list that is taller than an element can be. */
  #density() {
    const { total } = this.#page, room = $("tree").clientHeight;
    return total * ROW <= TALLEST ? 1 / ROW : (total - room / ROW) / (TALLEST - room);
  }

  #onScreen() {
    const first = $("tree").scrollTop * this.#density();
    return [first, first + $("tree").clientHeight / ROW];
  }

  #scrollTo(index) {
    const [first, end] = this.#onScreen(), far = index < first - 2 || index > end + 1;
    const wanted = far ? index - (end - first) / 2 : Math.min(index, Math.max(first, index + 1 - (end - first)));
    $("tree").scrollTop = wanted / this.#density();
  }

  /** Draw what is at hand, and fetch more before its edge is reached. */
  #cover() {
    const [first, end] = this.#onScreen(), { rows, cursor, total } = this.#page, slack = MARGIN / 3;
    if (Math.max(0, first - slack) < cursor || Math.min(total, end + slack) > cursor + rows.length) this.follower.now();
    this.#draw();
  }

  async #fetch() {
    const [first, end] = this.#onScreen(), text = $("search").value, query = searchFor(text), reveal = this.#reveal;
    const window = {
      cursor: Math.max(0, Math.floor(first) - MARGIN),
      limit: Math.min(MOST, Math.ceil(end - first) + 2 * MARGIN),
    };
    const { body } = await get("tree", { ...query, ...window, reveal, open: [...this.#open].slice(-MOST) });
    if (text !== $("search").value) return;
    this.#page = body;
    this.#flat = Boolean(query.search || query.tag.length || query.component.length);
    $("rows").style.height = `${Math.min(TALLEST, body.total * ROW)}px`;
    write($("count"), `${counted(body.total)} ${this.#flat ? "found" : body.total === 1 ? "row" : "rows"}`);
    say($("no-rows"), body.total ? "" : this.#flat ? "Nothing matches." : "This game has no entities.");
    if (reveal !== null && reveal === this.#reveal) {
      this.#reveal = null;
      for (const id of body.ancestors ?? []) this.#open.add(id);
      if (body.revealed !== undefined) this.#scrollTo(body.revealed);
    }
    if (this.#goal !== null) this.#moveTo(this.#goal);
    this.#cover();
  }

  #draw() {
    const [first, end] = this.#onScreen(), { rows, cursor } = this.#page, top = $("tree").scrollTop;
    const before = this.#elements, nodes = [];
    this.#elements = new Map();
    $("tree").removeAttribute("aria-activedescendant");
    for (let index = Math.max(cursor, Math.floor(first)); index < Math.min(end, cursor + rows.length); index++) {
      const row = rows[index - cursor];
      // A row keeps its element, or a click that spans a refresh would be lost.
      const node = before.get(row.id) ?? element("div", "row", ...["twist", "name", "id", "badge"].map(span));
      this.#fill(node, row, index);
      node.style.top = `${top + (index - first) * ROW}px`;
      this.#elements.set(row.id, node);
      nodes.push(node);
    }
    for (const [id, node] of before) if (!this.#elements.has(id)) node.remove();
    for (const [at, node] of nodes.entries()) {
      const there = $("rows").children[at];
      if (there !== node) $("rows").insertBefore(node, there);
    }
  }

  #fill(node, row, index) {
    const [, name, id, badge] = node.children, selected = row.id === this.#selected;
    Object.assign(node, { shown: row, id: `row-${index}`, title: row.id, role: "treeitem" });
    Object.assign(node, { ariaLevel: row.depth + 1, ariaSelected: selected });
    node.ariaExpanded = this.#foldable(row) ? this.#open.has(row.id) : null;
    node.style.setProperty("--depth", row.depth);
    write(name, row.name);
    write(id, row.id === row.name ? "" : row.id);
    say(badge, row.children ? counted(row.children) : "");
    if (selected) $("tree").setAttribute("aria-activedescendant", node.id);
  }

  #moveTo(wanted) {
    const { rows, cursor, total } = this.#page, index = Math.max(0, Math.min(total - 1, wanted));
    const row = rows[index - cursor];
    this.#goal = row || !total ? null : index;
    if (row) this.#choose(row.id);
    else this.#scrollTo(index);
  }

  #key(event) {
    const [first, end] = this.#onScreen(), page = Math.floor(end - first);
    const known = this.#goal ?? this.#indexOf(this.#selected), at = known ?? Math.ceil(first) - 1;
    const row = known === null ? undefined : this.#page.rows[at - this.#page.cursor];
    const moves = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity };
    if (Object.hasOwn(moves, event.key)) {
      this.#moveTo(at + moves[event.key]);
    } else if (row && (event.key === "ArrowRight" || event.key === "ArrowLeft")) {
      if (this.#foldable(row) && this.#open.has(row.id) === (event.key === "ArrowLeft")) this.#fold(row.id);
    } else {
      return;
    }
    event.preventDefault();
  }
}

const span = (className) => element("span", className);
