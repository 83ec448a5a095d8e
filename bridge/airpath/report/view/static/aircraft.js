// The aircraft's meshes, from the parts that `report/view/shape.py` lays out in body axes.

const { degToRad, clamp } = THREE.MathUtils;
const PAINT = {
  skin: "#f4f6f8",
  trim: "#ff7a1a",
  frame: "#2b323c",
  port: "#e5484d",
  starboard: "#2fb463",
};
const STALLED = new THREE.Color("#ff3b30");
const ALONG_Y = new THREE.Vector3(0, 1, 0);
const THICKNESS = 0.12;
const vector = (parts) => new THREE.Vector3(...parts);

/** Half the thickness of a NACA four-digit section, in chords. */
function halfThickness(x) {
  const series = 0.2969 * Math.sqrt(x) - 0.126 * x - 0.3516 * x ** 2 + 0.2843 * x ** 3;
  return 5 * THICKNESS * (series - 0.1015 * x ** 4);
}

/** The part of an aerofoil between two shares of its chord, from root to tip. */
function plateGeometry({ root, tip, chord: [from, to] }) {
  const span = vector(tip[0]).sub(vector(root[0]));
  const normal = vector(root[1]).sub(vector(root[0])).cross(span).normalize();
  const shares = [0, 0.02, 0.08, 0.2, 0.4, 0.7, 1].map((share) => from + share * (to - from));
  const outline = [...shares.map((x) => [x, 1]), ...shares.toReversed().map((x) => [x, -1])];
  const [inner, outer] = [root, tip].map((edges) => {
    const [leading, trailing] = edges.map(vector);
    const chord = leading.distanceTo(trailing);
    return outline.map(([x, side]) =>
      leading
        .clone()
        .lerp(trailing, x)
        .addScaledVector(normal, side * chord * halfThickness(x)),
    );
  });
  const corners = outline.flatMap((_, i) => {
    const j = (i + 1) % outline.length;
    const skin = [inner[i], inner[j], outer[j], inner[i], outer[j], outer[i]];
    return [...skin, inner[0], inner[j], inner[i], outer[0], outer[i], outer[j]];
  });
  const geometry = new THREE.BufferGeometry().setFromPoints(corners);
  geometry.computeVertexNormals();
  return geometry;
}

/** A body of revolution between two points. `profile` holds pairs of radius and share of length. */
function turnedGeometry(from, to, profile) {
  const along = vector(to).sub(vector(from));
  const points = profile.map(([radius, at]) => new THREE.Vector2(radius, at * along.length()));
  return new THREE.LatheGeometry(points, 14)
    .applyQuaternion(new THREE.Quaternion().setFromUnitVectors(ALONG_Y, along.normalize()))
    .translate(...from);
}

function rodGeometry({ ends, radius_m, pod }) {
  const radii = pod ? [0, 0.45, 0.8, 1, 1, 0.85, 0.55, 0.35, 0] : [0, 1, 1, 1, 1, 0];
  const places = pod ? [0, 0.03, 0.11, 0.25, 0.5, 0.7, 0.9, 1, 1] : [0, 0, 0.02, 0.98, 1, 1];
  const profile = radii.map((share, i) => [share * radius_m, places[i]]);
  return turnedGeometry(...ends, profile);
}

export class Aircraft extends THREE.Group {
  /** With `only`, every part is of that material: for a shadow, or a second flight. */
  constructor(shape, only = null) {
    super();
    this.shape = shape;
    this.only = only;
    this.paints = {};
    this.hinges = [];
    this.propellers = [];
    for (const rod of shape.rods) this.add(this.#mesh(rodGeometry(rod), rod.paint));
    for (const plate of shape.plates) this.#addPlate(plate);
    for (const propeller of shape.propellers) this.#addPropeller(propeller);
  }

  #mesh(geometry, paint) {
    const color = PAINT[paint] ?? PAINT.skin;
    this.paints[paint] ??= new THREE.MeshPhongMaterial({ color, side: THREE.DoubleSide });
    return new THREE.Mesh(geometry, this.only ?? this.paints[paint]);
  }

  /** A group that turns `part` about `axis` by so many degrees. */
  #hinged(part, axis, angle) {
    const group = new THREE.Group().add(part);
    this.hinges.push({ group, axis, angle });
    return group;
  }

  #addPlate(plate) {
    const mesh = this.#mesh(plateGeometry(plate), plate.paint);
    if (!plate.angle.length) {
      this.add(mesh);
      return;
    }
    const onHinge = ([leading, trailing]) => vector(leading).lerp(vector(trailing), plate.chord[0]);
    const place = onHinge(plate.root);
    const axis = onHinge(plate.tip).sub(place).normalize();
    const aft = vector(plate.root[1]).sub(place);
    if (axis.clone().cross(aft).dot(vector(plate.towards)) < 0) axis.negate();
    mesh.position.sub(place);
    const hinged = this.#hinged(mesh, axis, plate.angle);
    hinged.position.copy(place);
    this.add(hinged);
  }

  #addPropeller(part) {
    const radius = part.radius_m;
    const mount = new THREE.Group();
    mount.quaternion.setFromUnitVectors(ALONG_Y, vector(part.axis));
    const motor = new THREE.CylinderGeometry(0.13 * radius, 0.15 * radius, 0.3 * radius, 12);
    const blade = new THREE.SphereGeometry(radius / 2, 8, 6).scale(1, 0.035, 0.17);
    const blades = new THREE.Group();
    for (const side of [-1, 1]) {
      blades.add(this.#mesh(blade.clone().translate((side * radius) / 2, 0, 0), "frame"));
    }
    const blur = new THREE.MeshBasicMaterial({ color: "#dfe8f2", side: THREE.DoubleSide });
    Object.assign(blur, { transparent: true, depthWrite: false });
    const disc = new THREE.Mesh(new THREE.CircleGeometry(radius, 28).rotateX(Math.PI / 2), blur);
    blades.position.y = disc.position.y = (part.pushes ? -0.18 : 0.18) * radius;
    mount.add(this.#mesh(motor, "frame"), blades, ...(this.only ? [] : [disc]));
    const tilted = (inner, { axis, angle }) => this.#hinged(inner, vector(axis), angle);
    const outermost = part.tilts.reduce(tilted, mount);
    outermost.position.set(...part.position_m);
    this.add(outermost);
    this.propellers.push({ part, mount, blades, disc });
  }

  /** `elapsed` is the flight's time since the last call, which turns the propellers. */
  show(state, elapsed) {
    this.quaternion.copy(state.attitude);
    for (const { group, axis, angle } of this.hinges) {
      group.quaternion.setFromAxisAngle(axis, degToRad(state.sum(angle)));
    }
    for (const { part, blades, disc } of this.propellers) {
      const speed = clamp(state.sum(part.speed), 0, 1);
      const turning = speed > 0.005;
      // At their true speed they would seem to stand still or turn backwards.
      const turn = clamp(elapsed, -0.03, 0.03) * (14 + 22 * speed) * (part.clockwise ? -1 : 1);
      blades.rotation.y = turning ? blades.rotation.y + turn : 0;
      disc.visible = turning;
      disc.material.opacity = 0.16 + 0.3 * speed;
    }
    const stalled = state.alpha > (this.shape.stall_deg ?? Infinity);
    this.paints.wing?.color.set(stalled ? STALLED : PAINT.skin);
  }

  /** Each propeller's place and thrust. */
  thrusts(state) {
    return this.propellers.map(({ part, mount }) => ({
      pushes: part.pushes,
      place: mount.getWorldPosition(new THREE.Vector3()),
      force: ALONG_Y.clone()
        .transformDirection(mount.matrixWorld)
        .multiplyScalar(state.value(`${part.name}.thrust_n`)),
    }));
  }
}
