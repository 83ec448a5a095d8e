// Joins the view's parts. It draws only when something has changed.

import { Instruments } from "view/instruments.js";
import { followLive } from "view/live.js";
import { Player } from "view/player.js";
import { Cursor } from "view/plots.js";
import { Scene } from "view/scene.js";
import { Track, unpack } from "view/track.js";

const root = document.querySelector(".view");
const find = (selector) => root.querySelector(selector);
const stage = find(".stage");

const data = JSON.parse(root.dataset.view);
delete root.dataset.view;
const flights = [data.flight, data.other].filter(Boolean);
await Promise.all(flights.map(async (one) => (one.track = new Track(await unpack(one.track)))));
if (data.terrain) Object.assign(data.terrain, await unpack(data.terrain.heights));

let [queued, lastFrameMs] = [false, null];
const player = new Player(root, data, redraw);
const instruments = new Instruments(root, data);
const plots = document.querySelector(".view-plots");
const cursor = plots && new Cursor(plots, player);
const scene = Scene.on(stage, data);

function redraw() {
  if (!queued) requestAnimationFrame(frame);
  queued = true;
}

function frame(nowMs) {
  queued = false;
  // A tab that was hidden carries on from where it was.
  player.advance(Math.min((nowMs - (lastFrameMs ?? nowMs)) / 1000, 0.5));
  const moving = player.playing && player.time < data.flight.track.end;
  lastFrameMs = moving ? nowMs : null;
  const scale = scene?.draw(player.time);
  cursor?.show(player.time);
  instruments.show(data.flight.track.at(player.time), scale);
  player.show();
  root.dataset.time = player.time;
  if (moving) redraw();
}

function onClick(selector, action) {
  for (const button of root.querySelectorAll(selector)) {
    button.addEventListener("click", () => {
      action(button);
      redraw();
    });
  }
}

function steerCamera({ camera, shown }) {
  onClick("[data-camera]", (button) => {
    camera.mode = button.dataset.camera;
    for (const each of button.parentNode.children) each.ariaPressed = each === button;
  });
  onClick("[data-shows]", (button) => {
    button.ariaPressed = shown[button.dataset.shows] = !shown[button.dataset.shows];
  });
  onClick("[data-zoom]", (button) => camera.zoomBy(Number(button.dataset.zoom)));
  onClick(".full", () =>
    document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen(),
  );
  const glass = find(".labels");
  glass.addEventListener("pointerdown", (event) => glass.setPointerCapture(event.pointerId));
  glass.addEventListener("pointermove", (event) => {
    if (!glass.hasPointerCapture(event.pointerId)) return;
    camera.drag(event.movementX / stage.clientHeight, event.movementY / stage.clientHeight);
    redraw();
  });
  // Until the view is clicked, the wheel scrolls the page past it.
  glass.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !root.contains(document.activeElement)) return;
    event.preventDefault();
    camera.zoomBy(Math.exp(THREE.MathUtils.clamp(event.deltaY, -100, 100) / 400));
    redraw();
  });
  find(".scene").addEventListener("webglcontextrestored", redraw);
}

/** A link that ends in `#t=83.5` shows that moment. */
function goToLink() {
  const time = Number(location.hash.match(/^#t=([\d.]+)$/)?.[1]);
  if (Number.isNaN(time)) return;
  player.seek(time);
  root.scrollIntoView({ block: "nearest" });
}

if (scene) steerCamera(scene);
root.classList.toggle("no-webgl", !scene);
new ResizeObserver(redraw).observe(stage);
addEventListener("hashchange", goToLink);
goToLink();
/** For the browser's console, and for tests. */
globalThis.airpathView = { player, scene };

if (data.live) {
  find(".ended").textContent = await followLive(data.flight, ({ waypoints }) => {
    if (waypoints) scene?.site.plan(waypoints);
    player.describe();
    redraw();
  });
  player.live = false;
  redraw();
}
