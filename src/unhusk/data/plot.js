// The plot along the page. Where blocks outnumber pixels, a column shows the largest value among its blocks.

const largest = (values, from = 0, to = values.length) => {
  let most = 0;
  for (let at = from; at < to; at++) most = Math.max(most, values[at]);
  return most;
};

class Plot {
  constructor(canvas, factors) {
    this.canvas = canvas;
    this.count = factors.gravity.length;
    // Gravity is a product of two lengths, so it spans several orders of magnitude.
    const gravity = factors.gravity.map((value) => Math.log1p(value / 50));
    const threshold = Math.log1p(factors.threshold / 50);
    const top = Math.max(largest(gravity), threshold * 1.2);
    const mostRelated = largest(factors.relatedness) || 1;
    this.gravity = gravity.map((value) => value / top);
    this.threshold = threshold / top;
    this.relatedness = factors.relatedness.map((value) => value / mostRelated);
  }

  blockAt(event) {
    const block = Math.floor((event.offsetX / this.canvas.clientWidth) * this.count);
    return Math.max(0, Math.min(this.count - 1, block));
  }

  // A custom property holds both schemes' colours, and only a real property resolves to one of them.
  #color(name) {
    this.canvas.style.color = `var(--${name})`;
    return getComputedStyle(this.canvas).color;
  }

  // `model` is the model's scores, to draw over another method's. `seen` is the range of blocks on screen.
  draw({ scores, kept, model, seen, current }) {
    const { canvas, count } = this;
    const ratio = devicePixelRatio;
    const width = (canvas.width = Math.round(canvas.clientWidth * ratio));
    const height = (canvas.height = Math.round(canvas.clientHeight * ratio));
    const pen = canvas.getContext("2d");
    const columns = Math.min(count, Math.floor(canvas.clientWidth / 2));
    const gap = width / columns > 4 * ratio ? Math.round(ratio) : 0;
    const eachColumn = (color, paint) => {
      pen.fillStyle = this.#color(color);
      for (let column = 0; column < columns; column++) {
        const [from, to] = [column, column + 1].map((edge) => Math.floor((edge * count) / columns));
        const [left, right] = [from, to].map((edge) => Math.round((edge * width) / count));
        paint(left, right - left, (values) => largest(values, from, to));
      }
    };
    const lane = (top, bottom) => ({ floor: bottom * height, room: (bottom - top) * height });
    const lanes = [lane(0.03, 0.48), lane(0.53, 0.73), lane(0.78, 0.97)];
    const bars = ({ floor, room }, color, values, wanted = () => true) =>
      eachColumn(color, (left, span, most) => {
        if (wanted(most)) pen.fillRect(left, floor, span - gap, -Math.max(most(values) * room, ratio));
      });

    eachColumn("kept-wash", (left, span, most) => most(kept) && pen.fillRect(left, 0, span, height));
    pen.fillStyle = this.#color("dropped");
    for (const [{ floor, room }, level] of [[lanes[0], 0.5], [lanes[1], this.threshold]]) {
      for (let left = 0; left < width; left += 6 * ratio) pen.fillRect(left, floor - level * room, 2 * ratio, ratio);
    }
    bars(lanes[0], "dropped", scores, (most) => !most(kept));
    bars(lanes[0], "kept", scores, (most) => most(kept));
    bars(lanes[1], "gravity", this.gravity);
    bars(lanes[2], "relatedness", this.relatedness);
    if (model) {
      eachColumn("ink", (left, span, most) =>
        pen.fillRect(left, lanes[0].floor - most(model) * lanes[0].room - ratio, span - gap, 2 * ratio),
      );
    }

    const extent = (first, last) => [(first * width) / count, Math.max(((last + 1 - first) * width) / count, 2 * ratio)];
    if (seen) {
      const [left, span] = extent(...seen);
      pen.strokeStyle = this.#color("soft");
      pen.lineWidth = ratio;
      pen.beginPath();
      pen.roundRect(Math.round(left) + ratio / 2, ratio / 2, Math.round(span) - ratio, height - ratio, 4 * ratio);
      pen.stroke();
    }
    if (current >= 0) {
      const [left, span] = extent(current, current);
      pen.fillStyle = this.#color("gravity");
      pen.globalAlpha = 0.25;
      pen.fillRect(left, 0, span, height);
    }
  }
}

