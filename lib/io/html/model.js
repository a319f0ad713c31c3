// What the page holds: the lines, their values, the camera and the particles.

const $ = (selector) => document.querySelector(selector);
const main = $("main");
const numbersIn = (text) => text.split(" ").map(Number);
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const rgbOf = (color) => [1, 3, 5].map((i) => parseInt(color.slice(i, i + 2), 16));

function readArray(id, Type = Float32Array) {
  const text = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return new Type(bytes.buffer);
}

const points = readArray("points");
const count = points.length / 3;
// A point is joined to the next one, is the last of its line, or is a line by itself.
const [JOINED, LAST, ALONE] = [0, 1, 2];
const kinds = new Uint8Array(count);
readArray("ends", Uint32Array).forEach((end, line, ends) => {
  kinds[end - 1] = end - (ends[line - 1] ?? 0) === 1 ? ALONE : LAST;
});

const valueCache = new Map();
function valuesOf(choice) {
  if (!valueCache.has(choice)) valueCache.set(choice, readArray(`values-${choice}`));
  return valueCache.get(choice);
}

const between = (values, i, part, stride = 1) =>
  part > 0 ? values[i] + part * (values[i + stride] - values[i]) : values[i];
const placeAt = (i, part) => [0, 1, 2].map((axis) => between(points, 3 * i + axis, part, 3));

const axes = [...document.querySelectorAll(".axis")].map((element) => ({
  name: element.querySelector("span").textContent,
  title: element.querySelector("b").textContent,
  range: numbersIn(element.dataset.range),
  half: Number(element.dataset.half),
  ticks: [...element.querySelectorAll("i")].map((tick) => ({
    place: parseFloat(tick.style.bottom) / 100,
    text: tick.textContent,
  })),
}));

// Gives each point's place on a colour bar, from 0 to 1, or -1 for NaN.
function levelsOf(values, bar) {
  const warp = bar.dataset.logarithmic === "1" ? Math.log : (x) => x;
  const [low, high] = numbersIn(bar.dataset.range);
  const [start, length] = [warp(low), warp(high) - warp(low)];
  return values.map((x) => (Number.isNaN(x) ? -1 : (warp(clamp(x, low, high)) - start) / length));
}

// A parallel projection, in CSS pixels with y running down.
class Camera {
  reset() {
    [this.azimuth, this.elevation] = numbersIn(main.dataset.view);
    this.zoom = 1;
    this.shift = [0, 0];
    this.turn(0, 0);
    const reach = (row) => 2 * dot(row.map(Math.abs), axes.map((axis) => axis.half));
    this.extent = [reach(this.right), reach(this.down)];
  }

  turn(left, up) {
    this.azimuth += left;
    this.elevation = clamp(this.elevation + up, -90, 90);
    const [a, e] = [this.azimuth, this.elevation].map((degrees) => (degrees * Math.PI) / 180);
    this.right = [-Math.sin(a), Math.cos(a), 0];
    this.down = [Math.sin(e) * Math.cos(a), Math.sin(e) * Math.sin(a), -Math.cos(e)];
    this.toEye = [Math.cos(e) * Math.cos(a), Math.cos(e) * Math.sin(a), Math.sin(e)];
  }

  // The margins leave room for the labels, the colour bars and the buttons.
  fit(width, height) {
    const bars = $("aside").offsetWidth;
    const room = [Math.max(width - bars - 130, 60), Math.max(height - 135, 60)];
    this.size = [width, height];
    this.scale = this.zoom * Math.min(room[0] / this.extent[0], room[1] / this.extent[1]);
    this.centre = [(width - bars + 50) / 2 + this.shift[0], height / 2 - 25 + this.shift[1]];
  }

  move(x, y) {
    this.shift = [this.shift[0] + x, this.shift[1] + y];
  }

  // What lies at the spot stays there.
  zoomAt(spot, factor) {
    const change = clamp(this.zoom * factor, 0.2, 20000) / this.zoom;
    this.zoom *= change;
    this.move(...spot.map((x, i) => (1 - change) * (x - this.centre[i])));
    this.fit(...this.size);
  }

  spotOf(p) {
    return [this.right, this.down].map((row, i) => this.centre[i] + this.scale * dot(row, p));
  }

  // Gives the place on the lines that is nearest to a spot. Of those under it, the front one wins.
  pick(spot) {
    const reach = 7;
    const [rx, ry] = this.right.map((x) => x * this.scale);
    const [dx, dy, dz] = this.down.map((x) => x * this.scale);
    const [left, top] = [this.centre[0] - spot[0], this.centre[1] - spot[1]];
    let best = null;
    for (let i = count - 1, nextX = 0, nextY = 0; i >= 0; --i) {
      const x = left + rx * points[3 * i] + ry * points[3 * i + 1];
      const y = top + dx * points[3 * i] + dy * points[3 * i + 1] + dz * points[3 * i + 2];
      const runX = kinds[i] === JOINED ? nextX - x : 0;
      const runY = kinds[i] === JOINED ? nextY - y : 0;
      nextX = x;
      nextY = y;
      if (Math.abs(x) > reach + Math.abs(runX) || Math.abs(y) > reach + Math.abs(runY)) continue;
      const part = clamp(-(x * runX + y * runY) / (runX * runX + runY * runY) || 0, 0, 1);
      const distance = Math.hypot(x + part * runX, y + part * runY);
      if (distance > reach) continue;
      const cost = distance - 4 * dot(this.toEye, placeAt(i, part));
      if (!best || cost < best.cost) best = { index: i, part, cost };
    }
    return best;
  }
}

// Each particle starts at a random point, and follows the flow for a few seconds.
class Particles {
  constructor() {
    const valuesFor = (role) => {
      const option = $(`option[data-role=${role}]`);
      return option && valuesOf(option.value);
    };
    this.times = valuesFor("time");
    this.speeds = valuesFor("speed");
    const number = clamp(Math.round(count / 20), 60, 3000);
    this.all = Array.from({ length: number }, () => this.born());
    this.places = new Float32Array(2 * number);
    // The upper quartile of the speeds crosses the box in about seven seconds.
    const speeds = this.all.map(({ index }) => this.length(index) / this.duration(index));
    const sorted = Float64Array.from(speeds.filter((x) => x > 0 && x < Infinity)).sort();
    this.rate = 0.3 / (sorted[Math.floor(0.75 * sorted.length)] ?? 1);
  }

  born() {
    const index = Math.floor(Math.random() * count);
    return { index, part: Math.random(), life: 2 + 4 * Math.random() };
  }

  length(i) {
    if (kinds[i] !== JOINED) return 0;
    return Math.hypot(...[0, 1, 2].map((c) => points[3 * i + 3 + c] - points[3 * i + c]));
  }

  duration(i) {
    if (this.times) return Math.abs(this.times[i + 1] - this.times[i]);
    return this.length(i) / (this.speeds ? between(this.speeds, i, 0.5) : 1);
  }

  // Gives the index of each one's point, and its part of the way to the next.
  advance(seconds) {
    this.all.forEach((particle, n) => {
      let time = seconds * this.rate;
      while (kinds[particle.index] === JOINED) {
        const duration = this.duration(particle.index) || 0;
        const left = (1 - particle.part) * duration;
        if (left > time) {
          particle.part += time / duration;
          break;
        }
        time -= left;
        particle.index += 1;
        particle.part = 0;
      }
      particle.life -= seconds;
      if (particle.life < 0 || kinds[particle.index] !== JOINED) this.all[n] = this.born();
      this.places.set([this.all[n].index, this.all[n].part], 2 * n);
    });
    return this.places;
  }
}
