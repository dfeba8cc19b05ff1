// The bar's controls: pause, step, speed, and the slider that rewinds.

import { get, post } from "./api.js";
import { $, toast, write } from "./dom.js";
import { Follower } from "./follower.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 10];
const HOW = "Drag back to rewind, and forward to return. Playing or stepping forgets what came later.";
const NOTHING_KEPT = "No earlier frame is kept: none has run since a restore or a reload, or the physics is pymunk.";

/** The API's remedy for a lease is a header, which a person at this page cannot send. */
function explain({ code, message }) {
  return code === "lease_held" ? message.replace(/;[^;]*$/, ". You can watch until it ends.") : message;
}

export class Clock {
  follower = new Follower(() => this.#readReach(), () => (this.#earliest = this.#latest = this.#frame), { least: 500 });
  #paused = false; #frame = 0; #earliest = 0;
  #latest = 0; // where the game was before a rewind, for as long as it can go back there
  #held = false; #mayRewind = false; #inHand = 0;
  #orders = Promise.resolve(); #acted;

  constructor(acted) {
    this.#acted = acted;
    const slider = $("rewind");
    $("speed").append(...SPEEDS.map((speed) => new Option(`${speed}×`, speed, false, speed === 1)));
    $("play").onclick = () => this.#order(() => this.#time({ paused: !this.#paused }));
    $("step").onclick = () => this.#order(() => this.#time({ paused: true, step: 1 }));
    $("leap").onclick = () => this.#order(() => this.#time({ paused: true, step: 60 }));
    $("speed").onchange = ({ target: { value } }) => this.#order(() => this.#time({ scale: Number(value) }));
    slider.oninput = () => {
      // Pausing at the first touch keeps the frames under the slider from being forgotten.
      if (!this.#held && !this.#paused) this.#order(() => this.#time({ paused: true }));
      this.#held = true;
      write($("frame"), slider.value);
    };
    slider.onchange = () => {
      const frame = slider.valueAsNumber;
      this.#held = false;
      this.#order(() => this.#goTo(frame));
    };
    // No change fires for a drag that ends where it began.
    slider.onpointerup = slider.onpointercancel = () => (this.#held = false);
  }

  allow(granted) {
    for (const id of ["play", "step", "leap", "speed"]) $(id).disabled = !granted.has("time");
    this.#mayRewind = granted.has("time") && granted.has("snapshot-restore");
    $("rewind").disabled = true;
  }

  show(perf, stamp) {
    if (this.#inHand || this.#held) return;
    [this.#paused, this.#frame] = [perf.paused, stamp.frame];
    const earliest = Math.min(this.#earliest, stamp.frame), latest = Math.max(this.#latest, stamp.frame);
    Object.assign($("rewind"), { min: earliest, max: latest, value: stamp.frame });
    $("rewind").disabled = !this.#mayRewind || earliest === latest;
    $("rewind").title = earliest === latest ? NOTHING_KEPT : HOW;
    write($("earliest"), earliest);
    write($("frame"), stamp.frame);
    write($("play"), perf.paused ? "Play" : "Pause");
    const speed = $("speed"), scale = String(perf.time_scale);
    if (![...speed.options].some((option) => option.value === scale)) speed.append(new Option(`${scale}×`, scale));
    if (speed.value !== scale) speed.value = scale;
  }

  async #readReach() {
    const { body } = await get("rewind");
    [this.#earliest, this.#latest] = [body.earliest, body.latest];
  }

  /** Orders go one at a time, so that quick clicks act in the order in which they were made. */
  #order(act) {
    this.#inHand++;
    this.#orders = this.#orders.then(act).catch((error) => toast(explain(error))).finally(() => {
      this.#inHand--;
      this.#acted();
    });
  }

  async #time(request) {
    const { body } = await post("time", request);
    [this.#paused, this.#frame] = [body.paused, body.frame];
  }

  async #goTo(frame) {
    await this.#time({ paused: true });
    if (frame !== this.#frame) await post("rewind", { frame, redo: frame > this.#frame });
    await this.#readReach();
  }
}
