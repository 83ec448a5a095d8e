// Three cameras. Each depends only on the time and on what the user has dragged, so a scrub is exact.

const { clamp, degToRad } = THREE.MathUtils;
const FIELDS_DEG = { chase: 46, orbit: 42, top: 20 };

export class Camera extends THREE.PerspectiveCamera {
  constructor(span) {
    super();
    this.span = span;
    this.mode = "chase";
    this.rigs = {
      chase: { bearing: 0.5, elevation: 0.2, zoom: 1 },
      orbit: { bearing: 0.8, elevation: 0.3, zoom: 1 },
      top: { bearing: 0, elevation: Math.PI / 2 - 1e-4, zoom: 1 },
    };
    this.pan = new THREE.Vector3();
    this.up.set(0, 0, -1);
  }

  /** By so many heights of the picture. */
  drag(right, down) {
    const rig = this.rigs[this.mode];
    if (this.mode === "top") {
      this.pan.add(new THREE.Vector3(down, -right, 0).multiplyScalar(this.#metresHigh));
      return;
    }
    rig.bearing += 3 * right;
    rig.elevation = clamp(rig.elevation + 2 * down, -0.6, 1.5);
  }

  zoomBy(factor) {
    const rig = this.rigs[this.mode];
    const [least, most] = this.mode === "chase" ? [0.4, 300] : [this.span / this.range, 10];
    rig.zoom = clamp(rig.zoom * factor, least, most);
  }

  get #metresHigh() {
    return 2 * this.distance * Math.tan(degToRad(this.fov / 2));
  }

  /** `bounds` is a box around the flight, and `place` is where the aircraft is drawn. */
  follow(state, place, bounds, ground) {
    const { mode, span } = this;
    const { bearing, elevation, zoom } = this.rigs[mode];
    const size = bounds.getSize(new THREE.Vector3());
    this.fov = FIELDS_DEG[mode];
    const fit =
      Math.max(size.x, size.y / this.aspect, 15 * span) / Math.tan(degToRad(this.fov / 2));
    this.range = {
      chase: (1.6 * span) / Math.min(1, this.aspect / 1.3),
      orbit: clamp(0.5 * size.length(), 12 * span, 600),
      top: 0.58 * fit + size.z,
    }[mode];
    this.distance = zoom * this.range;
    const target = place.clone();
    if (mode === "top") bounds.getCenter(target).add(this.pan);
    if (mode === "chase") target.z -= 0.07 * this.distance;
    const heading = bearing + (mode === "chase" ? steadyHeading(state) : 0);
    const level = Math.cos(elevation);
    const sight = [level * Math.cos(heading), level * Math.sin(heading), Math.sin(elevation)];
    this.position.copy(target).addScaledVector(new THREE.Vector3(...sight), -this.distance);
    if (ground.terrain) this.#lookOver(ground, place);
    else this.position.z = Math.min(this.position.z, Math.max(place.z, 0) - 0.3);
    this.near = this.distance / 12;
    this.far = 4 * this.distance + 300_000;
    this.lookAt(target);
    this.updateProjectionMatrix();
    this.updateMatrixWorld();
  }

  /** Rises until no hill stands between it and the aircraft. */
  #lookOver(ground, place) {
    for (const share of [1, 0.85, 0.7, 0.55, 0.4, 0.25]) {
      const point = place.clone().lerp(this.position, share);
      const buried = point.z - ground.under(point).z + 0.08 * share * this.distance;
      this.position.z -= clamp(buried / share, 0, this.distance);
    }
  }
}

/** A mean over the seconds around, so that the aircraft is seen to yaw and the world is not. */
function steadyHeading({ track, time }) {
  let [north, east] = [0, 0];
  for (let step = -9; step <= 7; step++) {
    const { heading } = track.at(time + step / 6);
    const weight = 9 - Math.abs(step + 1);
    north += weight * Math.cos(heading);
    east += weight * Math.sin(heading);
  }
  return Math.atan2(east, north);
}
