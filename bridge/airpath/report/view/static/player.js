// The clock and its controls: play, speed, and a scrub bar that shows phases and events.

import { element, fixed } from "view/instruments.js";

const { clamp } = THREE.MathUtils;
const MAX_MARKS = 300;
// How far a live picture runs behind the newest row, in real seconds, so that it never waits.
const LIVE_LAG_S = 0.6;

export class Player {
  /** `changed` is called whenever the picture needs drawing again. */
  constructor(root, { flight, phases, start_s, live }, changed) {
    const find = (selector) => root.querySelector(selector);
    Object.assign(this, { flight, track: flight.track, phases, changed, find, live });
    Object.assign(this, { time: start_s, playing: live, following: live, pace: 1 });
    this.slider = find(".scrub input");
    this.speed = find(".speed");
    this.slider.addEventListener("input", () => this.seek(this.slider.valueAsNumber));
    find(".play").addEventListener("click", () => this.toggle());
    find(".follow").addEventListener("click", () => this.#follow());
    root.addEventListener("keydown", (event) => this.#press(event));
    this.describe();
  }

  seek(time) {
    this.time = clamp(time, this.track.start, this.track.end);
    this.following = false;
    this.changed();
  }

  toggle() {
    this.playing = !this.playing;
    const atEnd = this.time >= this.track.end && !this.live;
    this.seek(this.playing && atEnd ? this.track.start : this.time);
  }

  #follow() {
    Object.assign(this, { time: this.track.end, playing: true, following: true });
    this.changed();
  }

  #press(event) {
    const step = event.shiftKey ? 0.04 : 1;
    const times = this.flight.marks.map((mark) => mark.time_s);
    const action = {
      " ": event.target.matches("button") ? null : () => this.toggle(),
      ArrowLeft: () => this.seek(this.time - step),
      ArrowRight: () => this.seek(this.time + step),
      "[": () => this.seek(times.findLast((time) => time < this.time - 0.01) ?? -Infinity),
      "]": () => this.seek(times.find((time) => time > this.time + 0.01) ?? Infinity),
    }[event.key];
    if (!action || event.target === this.speed || event.altKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  /** Moves on by so many real seconds. */
  advance(seconds) {
    const { end } = this.track;
    if (!this.playing) return;
    if (this.following && this.live) {
      this.pace += ((end - this.time) / LIVE_LAG_S - this.pace) * Math.min(1, seconds / 0.2);
    }
    const pace = this.following ? Math.max(this.pace, this.live ? 0 : 1) : this.speed.value;
    this.time = Math.min(this.time + seconds * pace, end);
    if (this.time < end) return;
    this.playing = this.following = this.live;
  }

  show() {
    const { find, time, track, playing } = this;
    this.slider.value = time;
    find(".clock").textContent = `${fixed(time, 1)} / ${fixed(track.end, 1)} s`;
    find(".play").setAttribute("aria-label", playing ? "Pause" : "Play");
    find(".follow").hidden = !this.live;
    find(".follow").setAttribute("aria-pressed", this.following);
  }

  /** Lays the flight, which may have grown, along the scrub bar. */
  describe() {
    const { track, phases, find } = this;
    Object.assign(this.slider, { min: track.start, max: track.end });
    const length = track.end - track.start || 1;
    const along = (time) => `${clamp((100 * (time - track.start)) / length, 0, 100)}%`;
    const codes = track.columns.phase;
    const starts = [];
    for (let row = 0; row < codes.length; row++) {
      if (codes[row] !== codes[row - 1]) starts.push(row);
    }
    const stops = starts.map((row, i) => {
      const until = track.times[starts[i + 1]] ?? track.end;
      return `${phases[codes[row]].colour} ${along(track.times[row])} ${along(until)}`;
    });
    find(".strip").style.background = `linear-gradient(to right, ${stops.join()})`;
    const flown = new Set(starts.map((row) => codes[row]));
    const keys = phases.filter((_, code) => flown.has(code)).map(keyOf);
    find(".key .phases").replaceChildren(...keys);
    const marks = this.flight.marks.toSorted((a, b) => a.trouble - b.trouble).slice(-MAX_MARKS);
    const buttons = marks.map(({ time_s, text, trouble }) => {
      const button = element("button", trouble ? "bad" : "");
      Object.assign(button, { title: `${fixed(time_s, 1)} s: ${text}`, tabIndex: trouble - 1 });
      button.style.left = along(time_s);
      button.addEventListener("pointerdown", () => this.seek(time_s));
      button.addEventListener("click", () => this.seek(time_s));
      return button;
    });
    find(".marks").replaceChildren(...buttons);
  }
}

function keyOf({ name, colour }) {
  const key = element("span", "", name);
  key.style.setProperty("--colour", colour);
  return key;
}
