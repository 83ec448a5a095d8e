// What a real flight cannot show: the true air, and the forces.

const GRAVITY = 9.80665;
const ALONG_Y = new THREE.Vector3(0, 1, 0);
const HEIGHTS_PER_M_S = 0.028;
const SPANS_PER_WEIGHT = 0.45;
const SPECKS = 110;

class Arrow extends THREE.Group {
  constructor(color) {
    super();
    const paint = new THREE.MeshLambertMaterial({ color, emissive: color, emissiveIntensity: 0.3 });
    this.shaft = new THREE.Mesh(new THREE.CylinderGeometry(1, 1, 1, 8).translate(0, 0.5, 0), paint);
    this.head = new THREE.Mesh(new THREE.ConeGeometry(2.7, 1, 12).translate(0, -0.5, 0), paint);
    this.add(this.shaft, this.head);
  }

  /** One that is unknown, or too short to see, is hidden. */
  point(from, vector, radius) {
    const length = vector.length();
    this.visible = length > 2 * radius;
    if (!this.visible) return;
    const head = Math.min(7 * radius, 0.6 * length);
    this.position.copy(from);
    this.quaternion.setFromUnitVectors(ALONG_Y, vector.clone().normalize());
    this.shaft.scale.set(radius, length - head, radius);
    this.head.scale.set(radius, head, radius);
    this.head.position.y = length;
  }
}

/** The mean wind and the gust as arrows to one scale, and specks that the air carries along. */
export class Air extends THREE.Group {
  constructor(colours) {
    super();
    this.wind = new Arrow(colours.wind);
    this.gust = new Arrow(colours.gust);
    this.drift = new THREE.Vector3();
    this.seeds = Array.from({ length: SPECKS }, (_, i) =>
      [0.8191725, 0.6710436, 0.5497005].map((step) => (i * step) % 1),
    );
    const ends = new THREE.BufferAttribute(new Float32Array(6 * SPECKS), 3);
    this.specks = new THREE.LineSegments(
      new THREE.BufferGeometry().setAttribute("position", ends),
      new THREE.LineBasicMaterial({ transparent: true, opacity: 0.5, depthWrite: false }),
    );
    this.specks.frustumCulled = false;
    this.add(this.wind, this.gust, this.specks);
  }

  /** The arrows keep their place and scale in the picture, whose height is `field` radians. */
  show(state, elapsed, camera, field, close) {
    // Near the camera, so that no hill hides them.
    const depth = camera.distance / 4;
    const high = field * depth;
    const [wind, gust] = [state.vector("wind"), state.vector("gust")];
    const scale = high * Math.min(HEIGHTS_PER_M_S, 0.35 / wind.length());
    const scaled = (vector) => vector.clone().multiplyScalar(scale);
    const aside = Math.max(0.5 * camera.aspect - 0.26, 0.2);
    const anchor = camera.localToWorld(new THREE.Vector3(-aside * high, 0.18 * high, -depth));
    const from = anchor.addScaledVector(scaled(wind), -0.5);
    this.wind.point(from, scaled(wind), 0.005 * high);
    this.gust.point(from.clone().add(scaled(wind)), scaled(gust), 0.004 * high);
    const corner = camera.localToWorld(
      new THREE.Vector3(-(aside + 0.16) * high, 0.24 * high, -depth),
    );
    this.labels = this.wind.visible
      ? [{ text: `wind ${wind.length().toFixed(1)} m/s`, place: corner }]
      : [];
    this.specks.visible = close && !Number.isNaN(state.value("gust_north_m_s"));
    this.#carry(state, wind.add(gust), elapsed, 9 * camera.span);
  }

  #carry(state, air, elapsed, box) {
    this.drift.addScaledVector(air, elapsed);
    const offset = this.drift.clone().sub(state.position).divideScalar(box).toArray();
    const streak = air.clone().sub(state.vector("v")).multiplyScalar(-0.025);
    const ends = this.specks.geometry.attributes.position;
    this.seeds.forEach((seed, i) => {
      const wrapped = (part, axis) => THREE.MathUtils.euclideanModulo(part + offset[axis], 1);
      const [x, y, z] = seed.map((part, axis) => box * (wrapped(part, axis) - 0.5));
      ends.setXYZ(2 * i, x, y, z);
      ends.setXYZ(2 * i + 1, x + streak.x, y + streak.y, z + streak.z);
    });
    ends.needsUpdate = true;
    this.specks.position.copy(state.position);
  }
}

/** Each propeller's thrust, and the air's force on the airframe. */
export class Forces extends THREE.Group {
  constructor(aircraft, colours) {
    super();
    this.aircraft = aircraft;
    this.thrusts = aircraft.propellers.map(() => new Arrow(colours.thrust));
    this.air = new Arrow(colours["lift and drag"]);
    this.add(this.air, ...this.thrusts);
  }

  show(state) {
    const { aircraft } = this;
    const { span_m, mass_kg } = aircraft.shape;
    const scale = (SPANS_PER_WEIGHT * span_m) / ((mass_kg ?? NaN) * GRAVITY);
    const drawn = (force) => force.multiplyScalar(scale).clampLength(0, span_m);
    // No channel holds lift and drag, but they are what is left of the mass times acceleration.
    const rest = specificForce(state).multiplyScalar(mass_kg);
    aircraft.thrusts(state).forEach(({ place, force, pushes }, i) => {
      rest.sub(force);
      const arrow = drawn(force);
      // A pusher's arrow ends at it, or it would be inside the body.
      this.thrusts[i].point(pushes ? place.sub(arrow) : place, arrow, 0.005 * span_m);
    });
    this.air.point(aircraft.position, drawn(rest), 0.007 * span_m);
  }
}

/** It is unknown on the ground, where the feet bear some of it. */
function specificForce({ track, time }) {
  const [before, after] = [track.at(time - 0.08), track.at(time + 0.08)];
  const clear = [before, after].every((state) => state.value("on_ground") === 0);
  const change = after.vector("v").sub(before.vector("v"));
  change.divideScalar(clear ? after.time - before.time : NaN).z -= GRAVITY;
  return change;
}
