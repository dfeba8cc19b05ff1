// The selected entity's state; with none selected, the game's resources, HUD fields and console variables.

import { Refusal, entityPath, get } from "./api.js";
import { $, element, entityLink, spell, write } from "./dom.js";
import { Follower } from "./follower.js";

const MOST_FIELDS = 200; // of one part

/** An entity as parts: a title, where the values come from, and the values. */
function partsOf(entity) {
  const { id, parent, tags, position, rotation, scale, velocity, overrides = {}, live = {} } = entity;
  const parts = [
    { title: "Entity", values: { id, parent, tags, static: entity.static }, links: ["parent"] },
    { title: "Transform", origin: "world space", values: { position, rotation, scale } },
  ];
  if (velocity) parts.push({ title: "Velocity", values: velocity });
  for (const { module, state, enabled } of entity.scripts ?? (entity.script ? [entity.script] : [])) {
    parts.push({ title: module, origin: enabled ? "behaviour" : "behaviour, switched off", values: state });
  }
  for (const [title, values] of Object.entries(live)) parts.push({ title, origin: "component", values });
  const authored = (entity.components ?? []).filter(({ type }) => type !== "script" && !Object.hasOwn(live, type));
  for (const { type, props } of authored) {
    parts.push({ title: type, origin: "as authored", values: { ...props, ...overrides[type] }, component: type });
  }
  for (const [title, values] of Object.entries(overrides)) {
    if (!parts.some((part) => part.title === title)) parts.push({ title, origin: "overrides", values });
  }
  for (const title of ["anim", "vehicle", "sprite"]) {
    if (entity[title]) parts.push({ title, origin: "playing", values: entity[title] });
  }
  return parts;
}

export class Details {
  follower = new Follower(() => this.#fetch(), (refusal) => write($("about"), refusal.message), { least: 250 });
  #id = null;
  #closed = new Set(); // titles, which stay folded from one entity to the next
  #layout = "";

  select(id) {
    this.#id = id;
    $("deselect").hidden = id === null;
    this.follower.now();
  }

  async #fetch() {
    const id = this.#id;
    const [subject, about, parts] = await (id === null ? this.#game() : this.#entity(id));
    if (id !== this.#id) return;
    write($("subject"), subject);
    write($("about"), about);
    this.#draw(parts);
  }

  async #game() {
    const { resources, hud, cvars } = (await get("resources")).body;
    const parts = [
      { title: "HUD", values: hud },
      { title: "Console variables", values: cvars },
      ...Object.entries(resources).map(([title, values]) => ({ title, origin: "resource", values })),
    ];
    const about = "Click an entity, in the picture or the tree, to see its state.";
    return ["Game", about, parts.filter((part) => Object.keys(part.values).length)];
  }

  async #entity(id) {
    let entity;
    try {
      entity = (await get(entityPath(id))).body;
    } catch (error) {
      if (error.status !== 404) throw error;
      return [id, "This entity is not in the game at this frame.", []];
    }
    const parts = partsOf(entity);
    // The snapshot has the engine's components as the scene wrote them. Their present values wait on the game.
    const open = parts.filter((part) => part.component && !this.#closed.has(part.title));
    await Promise.all(open.map(async (part) => {
      try {
        part.values = (await get(`${entityPath(id)}/get`, { component: part.component })).body.props;
        part.origin = "component";
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
    }));
    return [entity.name, "", parts];
  }

  /** While the titles and keys stay the same, only values are written, so that scrolling and clicks are not upset. */
  #draw(parts) {
    const fields = parts.map(({ values }) => Object.entries(values).filter(([, value]) => value !== undefined));
    const layout = JSON.stringify([this.#id, parts.map((part, at) => [part.title, fields[at].map(([key]) => key)])]);
    if (layout !== this.#layout) $("state").replaceChildren(...parts.map((part, at) => this.#frame(part, fields[at])));
    this.#layout = layout;
    parts.forEach((part, at) => {
      const box = $("state").children[at], cells = box.querySelectorAll("dd");
      write(box.querySelector("summary .dim"), box.open ? (part.origin ?? "") : "");
      fields[at].slice(0, MOST_FIELDS).forEach(([key, value], row) => {
        cells[row].className = typeof value;
        if (!part.links?.includes(key)) write(cells[row], spell(value));
        else if (cells[row].textContent !== value) cells[row].replaceChildren(entityLink(value));
      });
    });
  }

  #frame({ title }, fields) {
    const rows = fields.slice(0, MOST_FIELDS).flatMap(([key]) => [element("dt", "", key), element("dd")]);
    if (fields.length > MOST_FIELDS) rows.push(element("dt", "", `and ${fields.length - MOST_FIELDS} more`));
    const summary = element("summary", "", title, element("span", "dim"));
    const box = element("details", "part", summary, element("dl", "", ...rows));
    box.open = !this.#closed.has(title);
    summary.onclick = () => {
      this.#closed[box.open ? "add" : "delete"](title);
      this.follower.now();
    };
    return box;
  }
}
