// The sky and the ground: flat, or a grid of heights, ruled every 1, 10, 100 and 1,000 m.

import { placeOf } from "view/track.js";

const HAZE = "vec3(0.84, 0.90, 0.95)";

const VERTEX = `
  varying vec3 vPlace, vNormal;
  void main() {
    vPlace = (modelMatrix * vec4(position, 1.0)).xyz;
    vNormal = normal;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;

const SKY = `
  varying vec3 vPlace, vNormal;
  void main() {
    float up = max(-normalize(vPlace - cameraPosition).z, 0.0);
    gl_FragColor = vec4(mix(${HAZE}, vec3(0.33, 0.57, 0.86), 1.0 - exp(-4.0 * up)), 1.0);
  }`;

const GROUND = `
  uniform float sight, contour;
  uniform vec2 heights;
  varying vec3 vPlace, vNormal;
  float ruled(vec2 at, vec2 pixel) {
    vec2 away = abs(fract(at - 0.5) - 0.5) / max(pixel, 1e-6);
    vec2 line = (1.0 - min(away, 1.0)) * (1.0 - smoothstep(0.02, 0.16, pixel));
    return max(line.x, line.y);
  }
  float field(vec2 at, vec2 pixel) {
    vec2 cell = mod(floor(at), 97.0);
    float shade = fract(sin(dot(cell, vec2(12.9898, 78.233))) * 437.585) - 0.5;
    return shade * (1.0 - smoothstep(0.05, 0.4, max(pixel.x, pixel.y)));
  }
  void main() {
    vec2 at = vPlace.xy, pixel = fwidth(at);
    vec3 normal = normalize(vNormal);
    float high = clamp((-vPlace.z - heights.x) / heights.y, 0.0, 1.0);
    vec3 colour = mix(vec3(0.60, 0.69, 0.53), vec3(0.80, 0.74, 0.60), high);
    colour += field(at / 100.0, pixel / 100.0) * vec3(0.07, 0.045, 0.035);
    colour += field(at / 10.0, pixel / 10.0) * 0.02;
    colour *= 0.5 + 0.7 * max(dot(normal, vec3(0.35, -0.61, -0.71)), 0.0);
    colour += 0.035 * ruled(at, pixel) + 0.05 * ruled(at / 10.0, pixel / 10.0);
    colour += 0.06 * (ruled(at / 100.0, pixel / 100.0) + ruled(at / 1000.0, pixel / 1000.0));
    float level = vPlace.z / contour, rise = fwidth(level);
    colour -= 0.13 * ruled(vec2(level), vec2(rise)) * smoothstep(0.01, 0.04, length(normal.xy));
    float haze = 1.0 - exp(-distance(vPlace.xy, cameraPosition.xy) / sight);
    gl_FragColor = vec4(mix(colour, ${HAZE}, haze), 1.0);
  }`;

function shaded(geometry, fragmentShader, options) {
  const material = new THREE.ShaderMaterial({ vertexShader: VERTEX, fragmentShader, ...options });
  material.side = THREE.DoubleSide;
  material.extensions.derivatives = true;
  return Object.assign(new THREE.Mesh(geometry, material), { frustumCulled: false });
}

/** A level disc, finer towards its middle, since one huge triangle would blur the nearest lines. */
function plainGeometry() {
  const radii = [0, ...Array.from({ length: 13 }, (_, ring) => 4 * 2.5 ** ring)];
  const profile = radii.map((radius) => new THREE.Vector2(radius, 0));
  const geometry = new THREE.LatheGeometry(profile, 12).rotateX(Math.PI / 2);
  const { normal } = geometry.attributes;
  for (let i = 0; i < normal.count; i++) normal.setXYZ(i, 0, 0, -1);
  return geometry;
}

function hillsGeometry({ north_m, east_m, height_m }) {
  const geometry = new THREE.PlaneGeometry(1, 1, east_m.length - 1, north_m.length - 1);
  height_m.forEach((height, i) => {
    const [row, column] = [Math.floor(i / east_m.length), i % east_m.length];
    geometry.attributes.position.setXYZ(i, north_m[row], east_m[column], -height);
  });
  geometry.computeVertexNormals();
  const { normal } = geometry.attributes;
  if (normal.getZ(0) > 0) normal.array.forEach((part, i) => (normal.array[i] = -part));
  return geometry;
}

export class Ground extends THREE.Group {
  /** `terrain` has rising lists `north_m` and `east_m`, and `height_m` row by row; or is null. */
  constructor(terrain, dock) {
    super();
    Object.assign(this, { terrain, dock });
    // Heights are from home, which may be on top of the dock.
    this.position.z = this.isOnDock({ x: 0, y: 0 }) ? dock.height_m : 0;
    const heights = terrain?.height_m ?? [0];
    this.lowest = heights.reduce((a, b) => Math.min(a, b));
    const relief = Math.max(heights.reduce((a, b) => Math.max(a, b)) - this.lowest, 60);
    this.contour = [5, 10, 20, 50].find((step) => relief < 30 * step) ?? 100;
    const uniforms = {
      sight: {},
      contour: { value: this.contour },
      heights: { value: new THREE.Vector2(this.lowest, relief) },
    };
    // The plain hides nothing, so a log whose height drifts below zero stays in sight.
    const behind = { depthTest: false, depthWrite: false };
    this.sky = shaded(new THREE.SphereGeometry(1, 16, 12), SKY, behind);
    this.plain = shaded(plainGeometry(), GROUND, { uniforms, ...behind });
    this.sky.renderOrder = -2;
    this.plain.renderOrder = -1;
    this.add(this.sky, this.plain);
    const underLines = { polygonOffset: true, polygonOffsetFactor: 3, polygonOffsetUnits: 4 };
    if (terrain) this.add(shaded(hillsGeometry(terrain), GROUND, { uniforms, ...underLines }));
  }

  isOnDock({ x, y }) {
    if (!this.dock) return false;
    const { north_m, east_m, heading_deg, length_m, width_m } = this.dock;
    const off = new THREE.Vector2(x - north_m, y - east_m);
    off.rotateAround(new THREE.Vector2(), -THREE.MathUtils.degToRad(heading_deg));
    return Math.abs(off.x) < length_m / 2 && Math.abs(off.y) < width_m / 2;
  }

  get dockTop() {
    const { north_m, east_m, height_m } = this.dock;
    return this.under({ x: north_m, y: east_m }).add(new THREE.Vector3(0, 0, -height_m));
  }

  /** The point of the drawn land that is straight below or above another. */
  under({ x, y }) {
    if (!this.terrain) return new THREE.Vector3(x, y, this.position.z);
    const { north_m, east_m, height_m } = this.terrain;
    const [[row, n], [column, e]] = [within(north_m, x), within(east_m, y)];
    const at = (up, right) => height_m[(row + up) * east_m.length + column + right];
    const height =
      n + e < 1
        ? at(0, 0) + n * (at(1, 0) - at(0, 0)) + e * (at(0, 1) - at(0, 0))
        : at(1, 1) + (1 - n) * (at(0, 1) - at(1, 1)) + (1 - e) * (at(1, 0) - at(1, 1));
    return new THREE.Vector3(x, y, this.position.z - height);
  }

  /** Whether a hill stands between two points. */
  hides(place, eye) {
    const buried = (_, step) => {
      const point = place.clone().lerp(eye, (step + 0.5) / 24);
      return point.z > this.under(point).z;
    };
    return Boolean(this.terrain) && Array.from({ length: 24 }).some(buried);
  }

  /** The planes that keep a shadow on the dock's top, when it falls there. */
  shadowEdges(place) {
    if (!this.isOnDock(place)) return null;
    const { heading_deg, length_m, width_m } = this.dock;
    return [length_m, width_m, length_m, width_m].map((side, quarter) => {
      const angle = THREE.MathUtils.degToRad(heading_deg + 90 * quarter);
      const inward = new THREE.Vector3(Math.cos(angle), Math.sin(angle), 0);
      return new THREE.Plane(inward, side / 2 - inward.dot(this.dockTop));
    });
  }

  /** Flattens what is above `place` onto the slope there, as a shadow at noon. */
  shadowMatrix(place) {
    const onDock = this.isOnDock(place);
    const foot = onDock ? this.dockTop : this.under(place);
    const slope = (x, y) => (onDock ? 0 : this.under({ x: foot.x + x, y: foot.y + y }).z - foot.z);
    const [north, east] = [slope(1, 0), slope(0, 1)];
    const down = foot.z - 0.01 - north * foot.x - east * foot.y;
    return new THREE.Matrix4().set(1, 0, 0, 0, 0, 1, 0, 0, north, east, 1e-6, down, 0, 0, 0, 1);
  }

  show(camera, distance) {
    const eye = camera.position.clone().sub(this.position);
    this.sky.position.copy(eye);
    this.sky.scale.setScalar(camera.far / 2);
    const below = Math.max(-this.lowest, eye.z + 0.3);
    this.plain.position.set(eye.x, eye.y, below);
    this.plain.material.uniforms.sight.value = (this.terrain ? 6000 : 3000) + 6 * distance;
  }
}

/** The interval of a rising list that holds a value, and the share of it. */
function within(list, value) {
  const place = Math.min(placeOf(list, value), list.length - 2);
  const share = (value - list[place]) / (list[place + 1] - list[place]);
  return [place, THREE.MathUtils.clamp(share, 0, 1)];
}
