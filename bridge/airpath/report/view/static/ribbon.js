// Lines of a steady width on the screen, which WebGL's own lines cannot have.

const VERTEX = `
  attribute vec3 along, tint;
  attribute float time;
  uniform float width, near;
  varying vec3 vTint, vPlace;
  varying float vTime;
  void main() {
    vec3 place = (modelViewMatrix * vec4(position, 1.0)).xyz;
    vec3 line = mat3(modelViewMatrix) * along;
    // An end behind the camera is brought round to just in front, or its width would be negative.
    if (place.z > -near) place -= line * (place.z + near) / line.z;
    vec3 across = cross(line, place);
    place += across / max(length(across), 1e-9) * place.z * width / 2.0;
    vTint = tint;
    vTime = time;
    vPlace = place;
    gl_Position = projectionMatrix * vec4(place, 1.0);
  }`;

const FRAGMENT = `
  uniform float now, opacity, clear;
  varying vec3 vTint, vPlace;
  varying float vTime;
  void main() {
    float near = smoothstep(0.4 * clear, clear, length(vPlace));
    gl_FragColor = vec4(vTint, opacity * near * (vTime > now ? 0.35 : 1.0));
  }`;

const SIZES = { position: 3, along: 3, tint: 3, time: 1 };

export class Ribbon extends THREE.Mesh {
  constructor(pixels, opacity = 1) {
    const uniforms = { opacity: { value: opacity }, width: {}, near: {}, now: {}, clear: {} };
    const shaders = { vertexShader: VERTEX, fragmentShader: FRAGMENT, uniforms };
    const blending = { transparent: true, depthWrite: false, side: THREE.DoubleSide };
    super(new THREE.BufferGeometry(), new THREE.ShaderMaterial({ ...shaders, ...blending }));
    this.pixels = pixels;
    this.frustumCulled = false;
    this.count = 0;
    this.#reserve(64);
  }

  #reserve(segments) {
    const geometry = new THREE.BufferGeometry();
    for (const [name, size] of Object.entries(SIZES)) {
      const array = new Float32Array(4 * segments * size);
      array.set(this.geometry.attributes[name]?.array ?? []);
      geometry.setAttribute(name, new THREE.BufferAttribute(array, size));
    }
    const corners = [0, 1, 2, 2, 1, 3];
    const index = new Uint32Array(6 * segments).map((_, i) => 4 * ((i / 6) | 0) + corners[i % 6]);
    geometry.setIndex(new THREE.BufferAttribute(index, 1));
    geometry.setDrawRange(0, 6 * this.count);
    this.geometry.dispose();
    this.geometry = geometry;
    this.capacity = segments;
  }

  /** The part that is timed after the present is drawn faintly. */
  segment(from, to, colour, fromTime = -1e9, toTime = -1e9) {
    if (this.count === this.capacity) this.#reserve(4 * this.capacity);
    const { position, along, tint, time } = this.geometry.attributes;
    const [x, y, z] = [to.x - from.x, to.y - from.y, to.z - from.z];
    for (let corner = 0; corner < 4; corner++) {
      const at = 4 * this.count + corner;
      const end = corner < 2 ? from : to;
      const side = corner % 2 ? 1 : -1;
      position.setXYZ(at, end.x, end.y, end.z);
      along.setXYZ(at, side * x, side * y, side * z);
      tint.setXYZ(at, colour.r, colour.g, colour.b);
      time.setX(at, corner < 2 ? fromTime : toTime);
    }
    for (const attribute of [position, along, tint, time]) attribute.needsUpdate = true;
    this.geometry.setDrawRange(0, 6 * ++this.count);
  }

  line(points, colour) {
    points.slice(1).forEach((point, i) => this.segment(points[i], point, colour));
  }

  empty() {
    this.count = 0;
    this.geometry.setDrawRange(0, 0);
  }

  /** It fades out nearer to the camera than `clear`, where it would hide the aircraft. */
  show(now, radiansPerPixel, near, clear) {
    const { uniforms } = this.material;
    uniforms.now.value = now;
    uniforms.width.value = this.pixels * radiansPerPixel;
    uniforms.near.value = near;
    uniforms.clear.value = clear;
  }
}
