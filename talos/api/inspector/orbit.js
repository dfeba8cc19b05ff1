// A viewpoint of the inspector's own. It only changes what captures ask for, so the game's camera is left alone.

const STEEPEST = 1.5; // radians; straight down has no left or right
const FURTHEST = 1e5;

const minus = (a, b) => a.map((value, at) => value - b[at]);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const unit = (a) => a.map((value) => value / Math.hypot(...a));
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** The directions of a capture's camera, and half the height that it sees at some depth. */
function axes(camera) {
  const ahead = unit(minus(camera.target, camera.eye)), right = unit(cross(ahead, camera.up));
  const half = (depth) => (camera.orthoHeight ? camera.orthoHeight / 2 : depth * Math.tan(camera.fovY / 2));
  return { ahead, right, up: cross(right, ahead), half };
}

/** The pixel of a point in a captured frame, or null if it is behind the camera. */
export function project({ camera, width, height }, point) {
  const { ahead, right, up, half } = axes(camera), offset = minus(point, camera.eye), depth = dot(offset, ahead);
  const scale = height / 2 / half(depth);
  return depth > 0 ? [width / 2 + dot(offset, right) * scale, height / 2 - dot(offset, up) * scale] : null;
}

export class Orbit {
  #pivot; #yaw; #pitch; #distance;

  /** Start where `camera` is, turning about a point that is as far ahead as `subject`. */
  constructor(camera, subject) {
    const { ahead } = axes(camera), depth = subject ? dot(minus(subject, camera.eye), ahead) : 0;
    this.#distance = depth > 1 ? depth : 10;
    this.#pivot = camera.eye.map((value, at) => value + ahead[at] * this.#distance);
    this.#yaw = Math.atan2(-ahead[0], -ahead[2]);
    this.#pitch = clamp(Math.asin(clamp(-ahead[1], -1, 1)), -STEEPEST, STEEPEST);
  }

  /** The fields of an `at` capture. */
  request() {
    const level = Math.cos(this.#pitch);
    const back = [Math.sin(this.#yaw) * level, Math.sin(this.#pitch), Math.cos(this.#yaw) * level];
    return { kind: "at", pos: this.#pivot.map((value, at) => value + back[at] * this.#distance), look: this.#pivot };
  }

  /** `across` and `down` are in heights of the picture, here and in `slide`. */
  turn(across, down) {
    this.#yaw -= across * Math.PI;
    this.#pitch = clamp(this.#pitch + down * Math.PI, -STEEPEST, STEEPEST);
  }

  slide(camera, across, down) {
    const { right, up, half } = axes(camera), span = 2 * half(this.#distance);
    this.#pivot = this.#pivot.map((value, at) => value + (up[at] * down - right[at] * across) * span);
  }

  zoom(factor) {
    this.#distance = clamp(this.#distance * factor, 0.2, FURTHEST);
  }

  focus(position, scale) {
    this.#pivot = position;
    this.#pitch = Math.max(this.#pitch, 0.4); // from a little above, less is in the way
    this.#distance = clamp(2.5 * Math.max(...scale.map(Math.abs)), 6, FURTHEST);
  }
}
