// The instrument panel, and the words over the picture.

const { radToDeg, clamp } = THREE.MathUtils;
const SAID_FOR_S = 5;
const NOSE_UP = new THREE.Quaternion().setFromAxisAngle(new THREE.Vector3(0, 1, 0), -Math.PI / 2);

export const fixed = (value, digits) =>
  Number.isFinite(value) ? value.toFixed(digits).replace(/^-(?=[0.]*$)/, "") : "–";
const bearing = (radians) => String((Math.round(radToDeg(radians)) + 360) % 360).padStart(3, "0");

/** Makes an element whose text stays text. */
export function element(tag, className, textContent = "") {
  return Object.assign(document.createElement(tag), { className, textContent });
}

function wind(state) {
  const { x, y } = state.vector("wind");
  const speed = Math.hypot(x, y);
  if (Number.isNaN(state.value("wind_north_m_s"))) return ["–", ""];
  return speed < 0.05 ? ["calm", ""] : [fixed(speed, 1), `m/s ${bearing(Math.atan2(-y, -x))}°`];
}

function readouts({ flight, other, terrain }) {
  const { stall_deg } = flight.shape;
  const known = (name) => flight.track.columns[name]?.some(Number.isFinite);
  const channel = (label, name, digits, unit, gain = 1) =>
    known(name) && { label, read: (state) => [fixed(gain * state.value(name), digits), unit] };
  const share = (label, name) =>
    known(name) && { ...channel(label, name, 0, "%", 100), bar: (state) => state.value(name) };
  const ground = (state) => Math.hypot(state.value("v_north_m_s"), state.value("v_east_m_s"));
  const apart = (state) => state.position.distanceTo(other.track.at(state.time).position);
  return [
    channel("Airspeed", known("eas_m_s") ? "eas_m_s" : "ias_m_s", 1, "m/s"),
    known("v_north_m_s") && { label: "Ground speed", read: (s) => [fixed(ground(s), 1), "m/s"] },
    channel("Height", "height_m", 1, "m"),
    terrain && channel("Above ground", "height_agl_m", 1, "m"),
    channel("Climb", "v_down_m_s", 1, "m/s", -1),
    { label: "Heading", read: (state) => [`${bearing(state.heading)}°`, ""] },
    known("wind_north_m_s") && { label: "Wind", read: wind },
    stall_deg &&
      known("alpha_deg") && {
        label: "Angle of attack",
        read: (state) => [fixed(state.alpha, 1), `of ${fixed(stall_deg, 0)}°`],
        bar: (state) => state.alpha / stall_deg,
        alarm: (state) => state.alpha > stall_deg,
      },
    flight.shape.hovers && share("Lift throttle", "hover_throttle"),
    flight.shape.cruises && share("Throttle", "throttle"),
    known("voltage_v") && {
      label: "Battery",
      read: (s) => [fixed(s.value("voltage_v"), 1), `V, ${fixed(s.value("current_a"), 0)} A`],
      bar: (state) => state.value("charge"),
    },
    other && { label: "Apart", read: (state) => [fixed(apart(state), 1), "m"] },
  ].filter(Boolean);
}

export class Instruments {
  constructor(root, data) {
    this.data = data;
    this.find = (selector) => root.querySelector(selector);
    this.cells = readouts(data).map((readout) => {
      const [cell, value] = [element("div", "readout"), element("b", "")];
      const [unit, fill] = [element("small", ""), element("i", "")];
      cell.append(element("span", "", readout.label), value, unit, fill);
      this.find(".readouts").append(cell);
      return { ...readout, cell, value, unit, fill };
    });
  }

  show(state, scale) {
    for (const { read, bar, alarm, cell, value, unit, fill } of this.cells) {
      [value.textContent, unit.textContent] = read(state);
      fill.style.width = `${80 * clamp(bar?.(state) || 0, 0, 1)}%`;
      cell.classList.toggle("alarm", Boolean(alarm?.(state)));
    }
    this.#horizon(state);
    this.#words(state, scale);
  }

  /** A tailsitter in a hover is shown as its pilot sees it: level when its nose is up. */
  #horizon({ attitude }) {
    const down = (frame) => new THREE.Vector3(0, 0, 1).applyQuaternion(frame.clone().invert());
    const hovering = this.data.flight.shape.tailsitter && down(attitude).x < -0.8;
    const { x, y, z } = down(hovering ? attitude.clone().multiply(NOSE_UP) : attitude);
    const [roll, pitch] = [Math.atan2(y, z), Math.asin(clamp(-x, -1, 1))].map(radToDeg);
    this.find(".horizon g").setAttribute("transform", `rotate(${-roll}) translate(0 ${pitch})`);
    this.find(".horizon text").textContent = hovering ? "nose up" : "";
  }

  #words(state, scale) {
    const { phases, flight } = this.data;
    const phase = phases[state.held("phase")];
    const item = state.held("mission_item");
    this.find(".phase").textContent = phase.name + (item > 0 ? ` · item ${item}` : "");
    this.find(".phase").style.background = `color-mix(in srgb, ${phase.colour} 80%, #000)`;
    this.find(".stalled").hidden = !(state.alpha > (flight.shape.stall_deg ?? Infinity));
    this.find(".scale").textContent = scale > 1.5 ? `aircraft ×${fixed(scale, 0)}` : "";
    const age = (mark) => state.time + 0.006 - Math.min(mark.time_s, flight.track.end);
    const recent = flight.marks.filter((mark) => age(mark) >= 0 && age(mark) < SAID_FOR_S);
    const said = recent.toSorted((a, b) => a.trouble - b.trouble).slice(-3);
    const lines = said.map((mark) => element("p", mark.trouble ? "bad" : "", mark.text));
    this.find(".said").replaceChildren(...lines);
  }
}
