// A flight's channels, and its state at any time. Axes are north, east and down throughout.

const UNKNOWN = -(2 ** 31);

/** The channels that `report/view/track.py` packed. */
export async function unpack({ rows, steps, data }) {
  const text = atob(data);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const columns = {};
  Object.entries(steps).forEach(([name, step], column) => {
    const values = (columns[name] = []);
    let count = 0;
    for (let at = 4 * rows * column; values.length < rows; at++) {
      const low = bytes[at] | (bytes[at + rows] << 8);
      const folded = low | (bytes[at + 2 * rows] << 16) | (bytes[at + 3 * rows] << 24);
      count = (count + ((folded >>> 1) ^ -(folded & 1))) | 0;
      values.push(count === UNKNOWN ? NaN : count * step);
    }
  });
  return columns;
}

/** The last place in a rising list that is not beyond `value`, or else the first. */
export function placeOf(list, value) {
  let [low, high] = [0, list.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (list[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

export class Track {
  constructor(columns) {
    this.columns = columns;
    this.times = columns.time_s;
  }

  get start() {
    return this.times[0];
  }

  get end() {
    return this.times.at(-1);
  }

  append(columns) {
    for (const [name, values] of Object.entries(this.columns)) {
      for (const value of columns[name]) values.push(value);
    }
  }

  positionAt(row) {
    const { north_m, east_m, height_m } = this.columns;
    return new THREE.Vector3(north_m[row], east_m[row], -height_m[row]);
  }

  attitudeAt(row) {
    const { quat_x, quat_y, quat_z, quat_w } = this.columns;
    return new THREE.Quaternion(quat_x[row], quat_y[row], quat_z[row], quat_w[row]).normalize();
  }

  at(time) {
    return new State(this, THREE.MathUtils.clamp(time, this.start, this.end));
  }
}

class State {
  constructor(track, time) {
    const { times } = track;
    this.track = track;
    this.time = time;
    this.row = placeOf(times, time + 1e-6);
    this.next = Math.min(this.row + 1, times.length - 1);
    const interval = times[this.next] - times[this.row];
    this.share = interval > 0 ? Math.max(0, time - times[this.row]) / interval : 0;
    this.position = track.positionAt(this.row).lerp(track.positionAt(this.next), this.share);
    this.attitude = track.attitudeAt(this.row).slerp(track.attitudeAt(this.next), this.share);
  }

  /** NaN for a channel that the flight does not have. */
  value(name) {
    const values = this.track.columns[name];
    return values ? values[this.row] + this.share * (values[this.next] - values[this.row]) : NaN;
  }

  /** For a channel that counts, such as the phase. */
  held(name) {
    return this.track.columns[name]?.[this.row] ?? NaN;
  }

  /** A weighted sum of channels, in which an unknown one is zero. */
  sum(terms) {
    return terms.reduce((total, [name, gain]) => total + (gain * this.value(name) || 0), 0);
  }

  /** A velocity: `v`, `wind` or `gust`. What is unknown is zero. */
  vector(stem) {
    const part = (axis) => this.value(`${stem}_${axis}_m_s`) || 0;
    return new THREE.Vector3(part("north"), part("east"), part("down"));
  }

  /** In radians: the nose's, or as that points up, square to the wing. */
  get heading() {
    const nose = new THREE.Vector3(1, 0, 0).applyQuaternion(this.attitude);
    const right = new THREE.Vector3(0, 1, 0).applyQuaternion(this.attitude);
    const steep = 3 * nose.z ** 8;
    return Math.atan2(nose.y - steep * right.x, nose.x + steep * right.y);
  }

  /** NaN at a standstill, where the flow comes from anywhere. */
  get alpha() {
    const flying = this.value("eas_m_s") > 8 && !this.held("on_ground");
    return flying ? this.value("alpha_deg") : NaN;
  }
}
