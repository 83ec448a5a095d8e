// What stands still: home, the mission and the fence.

import { Ribbon } from "view/ribbon.js";

const WHITE = new THREE.Color("#ffffff");
const FENCES = { inside: new THREE.Color("#ffd23f"), outside: new THREE.Color("#e5484d") };
const place = (north, east, height) => new THREE.Vector3(north, east, -height);

export class Site extends THREE.Group {
  constructor({ waypoints, fences, highest_m }, ground, span) {
    super();
    this.ground = ground;
    this.route = new Ribbon(1.6, 0.9);
    this.posts = new Ribbon(1, 0.5);
    this.edges = new Ribbon(2, 0.95);
    this.add(this.route, this.posts, this.edges);
    if (ground.dock) this.add(platform(ground.dock, ground.dockTop));
    if (!ground.isOnDock({ x: 0, y: 0 })) this.add(pad(ground, span));
    this.plan(waypoints);
    for (const fence of fences) this.#addFence(fence, highest_m);
  }

  plan(waypoints) {
    this.route.empty();
    this.posts.empty();
    this.labels = [{ text: "Home", place: this.ground.under({ x: 0, y: 0 }), beyond: 40 }];
    this.points = waypoints.map(({ number, north_m, east_m, height_m }) => {
      const foot = this.ground.under({ x: north_m, y: east_m });
      const point = height_m === null ? foot : place(north_m, east_m, height_m);
      this.posts.segment(foot, point, WHITE);
      this.labels.push({ text: String(number), place: point, dot: "#ffffff", beyond: 15 });
      return point;
    });
    const overHome = this.points.slice(0, 1).map(({ z }) => new THREE.Vector3(0, 0, z));
    this.route.line([...overHome, ...this.points], WHITE);
  }

  #addFence({ corners_m, inside, top_m }, highest_m) {
    const colour = inside ? FENCES.inside : FENCES.outside;
    const corners = corners_m.map(([north, east]) => place(north, east, 0));
    const pieces = corners.length > 40 ? 1 : 16;
    const feet = corners.flatMap((corner, i) => {
      const next = corners[(i + 1) % corners.length];
      const along = (_, piece) => this.ground.under(corner.clone().lerp(next, piece / pieces));
      return Array.from({ length: pieces }, along);
    });
    feet.push(feet[0]);
    const tops = feet.map((foot) => place(foot.x, foot.y, Math.max(top_m ?? highest_m, -foot.z)));
    this.edges.line(feet, colour);
    this.edges.line(tops, colour);
    const wall = feet
      .slice(1)
      .flatMap((foot, i) => [feet[i], foot, tops[i], tops[i], foot, tops[i + 1]]);
    this.add(new THREE.Mesh(new THREE.BufferGeometry().setFromPoints(wall), veil(colour, 0.14)));
  }
}

export function veil(color, opacity) {
  const options = { transparent: true, depthWrite: false, side: THREE.DoubleSide };
  return new THREE.MeshBasicMaterial({ color, opacity, ...options });
}

/** A dock, with a ring round where a landing is captured. */
function platform({ heading_deg, length_m, width_m, height_m, window }, top) {
  const block = new THREE.BoxGeometry(length_m, width_m, height_m).translate(0, 0, height_m / 2);
  const dock = new THREE.Mesh(block, new THREE.MeshLambertMaterial({ color: "#7d8896" }));
  const ring = new THREE.RingGeometry(0.85 * window.position_m, window.position_m, 48);
  dock.add(new THREE.Mesh(ring.translate(0, 0, -0.005), veil("#ffd23f", 1)));
  dock.position.copy(top);
  dock.rotation.z = THREE.MathUtils.degToRad(heading_deg);
  return dock;
}

/** A ring on the ground at home, which shows how well a landing went. */
function pad(ground, span) {
  const ring = new THREE.Mesh(
    new THREE.RingGeometry(0.76 * span, 0.8 * span, 64),
    veil(WHITE, 0.7),
  );
  ring.matrixAutoUpdate = false;
  ring.matrix.copy(ground.shadowMatrix({ x: 0, y: 0 }));
  return ring;
}
