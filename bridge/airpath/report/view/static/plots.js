// A cursor across the plots that follows the clock. A click on a plot moves it.

export class Cursor {
  constructor(holder, player) {
    this.holder = holder;
    this.plot = holder.querySelector(".plotly-graph-div");
    this.line = holder.querySelector(".cursor");
    this.plot.on("plotly_afterplot", () => {
      this.axis = null;
      player.changed();
    });
    this.plot.addEventListener("click", (event) => {
      if (!event.target.matches(".nsewdrag")) return;
      const { left, width, from, to } = this.#measure();
      const x = event.clientX - holder.getBoundingClientRect().left;
      player.seek(from + ((x - left) / width) * (to - from));
    });
  }

  #measure() {
    const panels = [...this.plot.querySelectorAll(".nsewdrag")];
    const boxes = panels.map((panel) => panel.getBoundingClientRect());
    const origin = this.holder.getBoundingClientRect();
    const top = Math.min(...boxes.map((box) => box.top));
    const height = Math.max(...boxes.map((box) => box.bottom)) - top;
    Object.assign(this.line.style, { top: `${top - origin.top}px`, height: `${height}px` });
    const [from, to] = this.plot.layout.xaxis.range;
    return { left: boxes[0].left - origin.left, width: boxes[0].width, from, to };
  }

  show(time) {
    const { left, width, from, to } = (this.axis ??= this.#measure());
    this.line.hidden = time < from || time > to;
    this.line.style.transform = `translateX(${left + (width * (time - from)) / (to - from)}px)`;
  }
}
