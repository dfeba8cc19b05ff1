// The live picture. Each comes with the entity of every pixel, so a click selects what was shown, however it has moved.

import { entityPath, get, post } from "./api.js";
import { $, element, pressed, say, toast } from "./dom.js";
import { Follower } from "./follower.js";
import { Orbit, project } from "./orbit.js";

const OVERLAYS = ["colliders", "triggers", "bounds", "rays", "navmesh", "paths"];
const MOST_PIXELS = { moving: 640 * 360, still: 1280 * 720 };
const PACE = { least: 50, thrift: 2 };
const DRAG = 4; // pixels that make a press a drag
const ACCENT = [255, 184, 77];

function bytes(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64), decoded = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) decoded[at] = text.charCodeAt(at);
  return decoded;
}

/** Tint the pixels whose id is `value`, and line their edge. Return whether there were any. */
function highlight(pen, { ids, width, height }, value) {
  const image = pen.getImageData(0, 0, width, height), { data } = image;
  const around = [-2, 2, -2 * width, 2 * width];
  let any = false;
  for (let at = ids.indexOf(value); at >= 0; at = ids.indexOf(value, at + 1)) {
    const strength = around.every((offset) => ids[at + offset] === value) ? 0.15 : 1;
    for (let part = 0; part < 3; part++) data[4 * at + part] += (ACCENT[part] - data[4 * at + part]) * strength;
    any = true;
  }
  pen.putImageData(image, 0, 0);
  return any;
}

function crosshair(pen, [x, y]) {
  const path = new Path2D(`M${x - 11} ${y}h7m8 0h7M${x} ${y - 11}v7m0 8v7`);
  for (const [strokeStyle, lineWidth] of [["#000", 4], [`rgb(${ACCENT})`, 2]]) {
    Object.assign(pen, { strokeStyle, lineWidth }).stroke(path);
  }
}

export class Picture {
  follower = new Follower(() => this.#fetch(), (refusal) => say($("no-picture"), refusal.message), PACE);
  #choose; #selected = null; #subject = null;
  #shot = null; #aspect = null; #orbit = null; #press = null;
  paused = false;

  constructor(choose) {
    this.#choose = choose;
    for (const name of OVERLAYS) $("overlays").appendChild(element("button", "", name)).ariaPressed = false;
    for (const button of [...$("overlays").children, $("live")]) {
      button.onclick = () => {
        button.ariaPressed = !pressed(button);
        this.follower.now();
      };
    }
    $("own-camera").onclick = () => this.#look(null);
    $("focus").onclick = () => this.#focus().catch((error) => toast(error.message));
    const canvas = $("picture");
    canvas.onpointerdown = (event) => {
      this.#press = { x: event.clientX, y: event.clientY, dragged: false, entity: this.#entityAt(event) };
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => (this.#press ? this.#drag(event) : say($("hovered"), this.#entityAt(event)));
    canvas.onpointerup = (event) => {
      const press = this.#press;
      this.#press = null;
      if (press?.dragged) this.follower.now();
      else if (press && event.button === 0) this.#choose(press.entity);
    };
    canvas.onpointercancel = () => (this.#press = null);
    canvas.onpointerleave = () => say($("hovered"), "");
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.#steer((orbit) => orbit.zoom(Math.exp(Math.max(-0.3, Math.min(0.3, event.deltaY / 500)))));
    }, { passive: false });
    new ResizeObserver(() => this.#shot && this.follower.soon()).observe($("stage"));
  }

  select(id) {
    [this.#selected, this.#subject] = [id, null];
    $("focus").disabled = id === null || !this.#shot;
    this.#draw();
    this.#locate().then(() => this.#draw(), console.warn);
  }

  /** Learn where the selected entity is, to mark one that covers no pixel. */
  async #locate() {
    const id = this.#selected;
    if (id === null) return;
    const subject = await get(entityPath(id)).then(({ body }) => body, (error) => {
      if (error.status !== 404) throw error;
      return null;
    });
    if (id === this.#selected) this.#subject = subject;
  }

  async #focus() {
    await this.#locate();
    if (this.#subject) this.#steer((orbit) => orbit.focus(this.#subject.position, this.#subject.scale));
  }

  #look(orbit) {
    this.#orbit = orbit;
    $("own-camera").disabled = orbit === null;
    this.follower.now();
  }

  #steer(move) {
    const orbit = this.#orbit ?? new Orbit(this.#shot.camera, this.#subject?.position);
    move(orbit);
    this.#look(orbit);
  }

  #drag(event) {
    const press = this.#press, [dx, dy] = [event.clientX - press.x, event.clientY - press.y];
    if (!press.dragged && Math.hypot(dx, dy) < DRAG) return;
    Object.assign(press, { x: event.clientX, y: event.clientY, dragged: true });
    const { camera } = this.#shot, height = this.#shot.height * this.#zoom();
    const slides = event.shiftKey || event.buttons !== 1 || camera.orthoHeight;
    if (slides) this.#steer((orbit) => orbit.slide(camera, dx / height, dy / height));
    else this.#steer((orbit) => orbit.turn(dx / height, dy / height));
  }

  /** Screen pixels for each of the picture's, as `object-fit: contain` makes it. */
  #zoom() {
    return Math.min($("stage").clientWidth / this.#shot.width, $("stage").clientHeight / this.#shot.height);
  }

  #entityAt({ clientX, clientY }) {
    const { width, height, ids, entities } = this.#shot, box = $("stage").getBoundingClientRect(), zoom = this.#zoom();
    const x = Math.floor((clientX - box.x - box.width / 2) / zoom + width / 2);
    const y = Math.floor((clientY - box.y - box.height / 2) / zoom + height / 2);
    return x >= 0 && x < width && y >= 0 && y < height ? (entities[ids[y * width + x]] ?? null) : null;
  }

  /** The first picture is of the game's own size, which tells its shape. The rest are no larger than their place. */
  #size() {
    if (this.#aspect === null) return {};
    const room = Math.min($("stage").clientHeight, $("stage").clientWidth / this.#aspect) * devicePixelRatio;
    const most = MOST_PIXELS[this.paused && !this.#press?.dragged ? "still" : "moving"];
    const height = Math.max(16, Math.round(Math.min(room, Math.sqrt(most / this.#aspect))));
    return { width: Math.max(1, Math.min(4096, Math.round(height * this.#aspect))), height };
  }

  async #fetch() {
    if (!pressed($("live"))) return;
    const overlays = [...$("overlays").children].filter(pressed).map((button) => ({ type: button.textContent }));
    const view = this.#orbit ? { ...this.#orbit.request(), hud: false } : { kind: "frame" };
    const request = { ...view, ...this.#size(), overlays, buffers: { ids: true } };
    const [{ body }] = await Promise.all([post("capture", request, { format: "json" }), this.#locate()]);
    const [frame] = body.frames;
    const image = await createImageBitmap(new Blob([bytes(frame.png)], { type: "image/png" }));
    this.#shot?.image.close();
    this.#shot = { ...frame, image, ids: new Uint32Array(bytes(frame.ids).buffer) };
    this.#aspect ??= frame.width / frame.height;
    $("picture").hidden = false;
    $("focus").disabled = this.#selected === null;
    say($("no-picture"), "");
    say($("caption"), `frame ${frame.frame_index} · ${view.kind === "at" ? "free camera" : "drag to look around"}`);
    this.#draw();
  }

  #draw() {
    const shot = this.#shot, canvas = $("picture");
    if (!shot) return;
    for (const side of ["width", "height"]) if (canvas[side] !== shot[side]) canvas[side] = shot[side];
    const pen = canvas.getContext("2d", { willReadFrequently: true });
    pen.drawImage(shot.image, 0, 0);
    if (this.#selected === null) return;
    const value = Object.keys(shot.entities).find((key) => shot.entities[key] === this.#selected);
    if (value !== undefined && highlight(pen, shot, Number(value))) return;
    const place = this.#subject && project(shot, this.#subject.position);
    if (place) crosshair(pen, place);
  }
}
