// Text over the 3D picture. A label that would cover an earlier one is left out, and one
// behind a hill is faint.

const MAX_LABELS = 40;
const MAX_CHARACTERS = 42;

function shortened(text) {
  const [gist] = text.split(": ");
  return gist.length > MAX_CHARACTERS ? `${gist.slice(0, MAX_CHARACTERS - 1)}…` : gist;
}

export class Labels {
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
  }

  resize(width, height, ratio) {
    Object.assign(this, { width, height });
    Object.assign(this.canvas, { width: width * ratio, height: height * ratio });
    this.pen.scale(ratio, ratio);
    this.pen.font = "600 12px system-ui, sans-serif";
    this.pen.lineJoin = "round";
  }

  /** Each has `text` and `place`; and may have a `dot`'s colour, and a least distance, `beyond`. */
  draw(labels, camera, ground) {
    const { pen, width, height } = this;
    const taken = [];
    pen.clearRect(0, 0, width, height);
    for (const { text, place, dot, beyond = 0 } of labels) {
      const seen = place.clone().project(camera);
      const hidden = Math.max(Math.abs(seen.x), Math.abs(seen.y), Math.abs(seen.z)) > 1;
      if (hidden || place.distanceTo(camera.position) < beyond) continue;
      const [x, y] = [((1 + seen.x) * width) / 2, ((1 - seen.y) * height) / 2];
      pen.strokeStyle = "#1c2430";
      pen.globalAlpha =
        taken.length < MAX_LABELS && ground.hides(place, camera.position) ? 0.35 : 1;
      if (dot && !taken.some((box) => Math.hypot(box.x - x, box.y - y) < 4)) {
        Object.assign(pen, { fillStyle: dot, lineWidth: 1.5 });
        pen.beginPath();
        pen.arc(x, y, 3.5, 0, 2 * Math.PI);
        pen.fill();
        pen.stroke();
      }
      if (taken.length === MAX_LABELS) continue;
      const short = text.length > MAX_CHARACTERS ? shortened(text) : text;
      const length = pen.measureText(short).width + 8;
      const left = Math.min(x + 7, width - length);
      const covers = (box) =>
        Math.abs(box.y - y) < 15 && left < box.left + box.length && box.left < left + length;
      if (taken.some(covers)) continue;
      taken.push({ left, length, x, y });
      Object.assign(pen, { fillStyle: "#ffffff", strokeStyle: "#1c2430b0", lineWidth: 3 });
      pen.strokeText(short, left, y - 6);
      pen.fillText(short, left, y - 6);
    }
  }
}
