// The 3D picture: one or two flights over their ground.

import { Aircraft } from "view/aircraft.js";
import { Camera } from "view/camera.js";
import { Ground } from "view/ground.js";
import { Labels } from "view/labels.js";
import { Ribbon } from "view/ribbon.js";
import { Site, veil } from "view/site.js";
import { Air, Forces } from "view/vectors.js";

const INK = new THREE.Color("#1c2430");
// From afar the aircraft is enlarged, to this share of the picture's height.
const LEAST_SPAN = 0.15;

/** One flight: its aircraft, its shadow and its track. */
class Flier extends THREE.Group {
  constructor({ track, shape }, ground, colours, paint = null) {
    super();
    Object.assign(this, { track, shape, ground, colours, drawnRow: 0 });
    this.aircraft = new Aircraft(shape, paint);
    // The stencil keeps parts that overlap from darkening the shadow twice.
    const once = { stencilWrite: true, stencilRef: 1, stencilFunc: THREE.NotEqualStencilFunc };
    const shade = Object.assign(veil(INK, 0.3), once, { stencilZPass: THREE.ReplaceStencilOp });
    this.shadow = new Aircraft(shape, shade);
    this.flattened = Object.assign(new THREE.Group(), { matrixAutoUpdate: false });
    this.path = new Ribbon(3);
    this.footprint = new Ribbon(1.5, 0.16);
    this.plumb = new Ribbon(1, 0.4);
    this.bounds = new THREE.Box3().expandByPoint(track.positionAt(0));
    this.add(this.aircraft, this.flattened.add(this.shadow), this.footprint, this.path, this.plumb);
  }

  /** Heights are from where it stands parked, so its centre is higher by its legs. */
  raised(position) {
    return position.clone().setZ(position.z - this.shape.parked_m);
  }

  #extendPath() {
    const { track, ground } = this;
    let from = this.raised(track.positionAt(this.drawnRow));
    for (let row = this.drawnRow + 1; row < track.times.length; row++) {
      const times = [track.times[this.drawnRow], track.times[row]];
      if (times[1] - times[0] < 0.15 && row < track.times.length - 1) continue;
      const to = this.raised(track.positionAt(row));
      if (from.distanceTo(to) > 0.005) {
        this.path.segment(from, to, this.colours(track.columns.phase[row]), ...times);
        this.footprint.segment(ground.under(from), ground.under(to), INK, ...times);
        this.bounds.expandByPoint(to);
      }
      [from, this.drawnRow] = [to, row];
    }
  }

  move(time, elapsed) {
    this.#extendPath();
    this.state = this.track.at(time);
    this.place = this.raised(this.state.position);
    for (const copy of [this.aircraft, this.shadow]) copy.show(this.state, elapsed);
  }

  enlarge(scale) {
    const foot = this.ground.under(this.place);
    // Enlarged, it would sink into the ground that it stands on.
    const sunk = this.place.z - foot.z + this.shape.parked_m * scale;
    const lift = THREE.MathUtils.clamp(sunk, 0, (scale - 1) * this.shape.parked_m);
    for (const copy of [this.aircraft, this.shadow]) {
      copy.position.copy(this.place).z -= lift;
      copy.scale.setScalar(scale);
    }
    this.flattened.matrix.copy(this.ground.shadowMatrix(this.place));
    this.shadow.only.clippingPlanes = this.ground.shadowEdges(this.place);
    this.plumb.empty();
    this.plumb.segment(foot, this.place, INK);
  }
}

export class Scene extends THREE.Scene {
  /** Null where the browser has no WebGL. */
  static on(stage, data) {
    const canvas = stage.querySelector(".scene");
    const options = { antialias: true, stencil: true, alpha: false };
    const context = canvas.getContext("webgl2", options) ?? canvas.getContext("webgl", options);
    return context && new Scene(stage, new THREE.WebGLRenderer({ canvas, context }), data);
  }

  constructor(stage, renderer, data) {
    super();
    const { flight, other } = data;
    const colours = data.phases.map(({ colour }) => new THREE.Color(colour));
    Object.assign(this, { stage, renderer, marks: flight.marks, time: flight.track.start });
    renderer.localClippingEnabled = true;
    this.labels = new Labels(stage.querySelector(".labels"));
    this.camera = new Camera(flight.shape.span_m);
    this.ground = new Ground(data.terrain, data.dock);
    this.site = new Site(data, this.ground, flight.shape.span_m);
    this.fliers = [new Flier(flight, this.ground, (phase) => colours[phase])];
    if (other) {
      const color = new THREE.Color(data.colours.other);
      const paint = new THREE.MeshPhongMaterial({ color, side: THREE.DoubleSide });
      Object.assign(paint, { transparent: true, opacity: 0.45 });
      this.fliers.push(new Flier(other, this.ground, () => color, paint));
    }
    this.air = new Air(data.colours);
    this.forces = new Forces(this.fliers[0].aircraft, data.colours);
    this.shown = { air: true, forces: data.forces };
    const daylight = new THREE.HemisphereLight("#ffffff", "#8b9482", 0.66);
    const sun = new THREE.DirectionalLight("#fff6e8", 0.3);
    // From the camera, so that the side of a wing that is seen is never dark.
    this.lamp = new THREE.DirectionalLight("#ffffff", 0.3);
    daylight.position.set(0, 0, -1);
    sun.position.set(0.5, -0.5, -Math.SQRT1_2);
    this.add(
      daylight,
      sun,
      this.lamp,
      this.ground,
      this.site,
      ...this.fliers,
      this.air,
      this.forces,
    );
  }

  #fit() {
    const { clientWidth: width, clientHeight: height } = this.stage;
    if (width === this.labels.width && height === this.labels.height) return;
    const ratio = Math.min(devicePixelRatio, 2);
    this.renderer.setDrawingBufferSize(width, height, ratio);
    this.labels.resize(width, height, ratio);
    this.camera.aspect = width / height;
  }

  /** Gives how many times the aircraft was enlarged. */
  draw(time) {
    const { camera, fliers, air, forces } = this;
    const [first] = fliers;
    const elapsed = time - this.time;
    this.time = time;
    this.#fit();
    const bounds = new THREE.Box3().setFromPoints(this.site.points);
    for (const flier of fliers) {
      flier.move(time, elapsed);
      bounds.union(flier.bounds);
    }
    camera.follow(first.state, first.place, bounds, this.ground);
    const field = 2 * Math.tan(THREE.MathUtils.degToRad(camera.fov / 2));
    const span = first.shape.span_m;
    const scale = Math.max(1, (LEAST_SPAN * field * camera.distance) / span);
    for (const flier of fliers) flier.enlarge(scale);
    const close = camera.distance < 6 * span;
    air.show(first.state, elapsed, camera, field, close);
    air.visible = this.shown.air;
    forces.show(first.state);
    forces.visible = this.shown.forces && close;
    camera.getWorldDirection(this.lamp.position).negate();
    this.ground.show(camera, camera.distance);
    const clear = close ? camera.distance : camera.near;
    this.traverse((part) => {
      if (part instanceof Ribbon) part.show(time, field / this.labels.height, camera.near, clear);
    });
    this.renderer.render(this, camera);
    const labels = [...this.#troubles(span), ...(air.visible ? air.labels : [])];
    this.labels.draw([...labels, ...this.site.labels], camera, this.ground);
    return scale;
  }

  #troubles(span) {
    const [flier] = this.fliers;
    return this.marks
      .filter((mark) => mark.trouble)
      .map(({ time_s, text }) => {
        const place = flier.raised(flier.track.at(time_s).position);
        return { text, place, dot: "#ff3b30", beyond: 6 * span };
      });
  }
}
