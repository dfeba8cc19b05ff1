// The frame-time chart: one stacked bar for each frame that was sampled.

import { $, counted, element, write } from "./dom.js";

const PARTS = ["physics", "scripts", "other", "drawing"]; // each has a colour of that name in the stylesheet
const BAR = 3; // pixels
const GUTTER = 34;
const KEPT = 400;
const FRESH = 4; // samples in a row, each with a new picture, that show a game to be drawing
const BUDGET_MS = 1000 / 60;

const ms = (value) => value.toFixed(value < 10 ? 2 : 1);
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** The least of 1, 2, 5, 10, 20… that holds `value`. */
function ceiling(value) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, value)));
  return [1, 2, 5, 10].map((factor) => factor * power).find((top) => top >= value);
}

export class Chart {
  #samples = [];
  #renders = []; // the last few `render_ms`

  constructor() {
    for (const part of PARTS) {
      $("legend").appendChild(element("span")).style.setProperty("--swatch", `var(--${part})`);
    }
    new ResizeObserver(() => this.#draw()).observe($("plot"));
  }

  show(perf, ticked) {
    const { entities, bodies } = perf;
    const counts = { entities, bodies, draws: perf.draw_calls, MiB: Math.round(perf.heap_mb) };
    write($("counts"), Object.entries(counts).map(([name, count]) => `${counted(count)} ${name}`).join(" · "));
    if (!ticked) return;
    const other = Math.max(0, perf.frame_ms - perf.physics_ms - perf.script_ms - perf.render_ms);
    const sample = [Math.max(0, perf.physics_ms), perf.script_ms, other, this.#drawing(perf.render_ms)];
    this.#samples = [...this.#samples, sample].slice(-KEPT);
    write($("frame-ms"), `${ms(sum(sample))} ms · p95 ${ms(perf.p95_frame_ms)}`);
    PARTS.forEach((part, at) => write($("legend").children[at], `${part} ${ms(sample[at])}`));
    this.#draw();
  }

  /** `render_ms` stands until the next picture. In a game that draws no frames, it is only what some capture cost. */
  #drawing(renderMs) {
    this.#renders = [...this.#renders, renderMs].slice(-FRESH);
    return new Set(this.#renders).size === FRESH ? renderMs : 0;
  }

  #draw() {
    const canvas = $("chart"), { clientWidth: width, clientHeight: height } = $("plot");
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = canvas.getContext("2d"), style = getComputedStyle(canvas);
    const ink = (name) => (pen.fillStyle = style.getPropertyValue(`--${name}`));
    const samples = this.#samples.slice(-Math.floor((width - GUTTER) / BAR));
    const top = ceiling(Math.max(0, ...samples.map(sum))), y = (value) => height - 6 - (value / top) * (height - 12);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `10px ${style.getPropertyValue("--mono")}`;
    Object.assign(pen, { textAlign: "right", textBaseline: "middle" });
    for (const value of [0, top / 2, top]) {
      ink("line");
      pen.fillRect(GUTTER, Math.round(y(value)), width, 1);
      ink("dim");
      pen.fillText(value, GUTTER - 6, y(value));
    }
    PARTS.forEach((part, level) => {
      ink(part);
      samples.forEach((sample, at) => {
        const below = sum(sample.slice(0, level)), above = y(below + sample[level]);
        pen.fillRect(width - (samples.length - at) * BAR, above, BAR - 1, y(below) - above);
      });
    });
    ink("accent");
    for (let x = GUTTER; BUDGET_MS < top && x < width; x += 8) pen.fillRect(x, Math.round(y(BUDGET_MS)), 4, 1);
  }
}
