// Answers the pointer, the keys and the buttons, and decides when and how much to draw.

const [picture, labels, reading, chooser] = ["#picture", "#labels", "#reading", "select"].map($);
const camera = new Camera();
const pointers = new Map();
let painter = null;
let particles = null;
let hovered = null;

// While the view moves, only as many lines are drawn as keep it smooth. All follow once it rests.
const frames = {
  share: Math.min(1, 200000 / count),
  isDue: false,
  lastTime: null,
  timer: 0,

  request(isMoving = false) {
    clearTimeout(this.timer);
    this.isMoving = isMoving || particles !== null;
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame((time) => this.run(time));
  },

  run(time) {
    this.isDue = false;
    const elapsed = time - (this.lastTime ?? time);
    if (elapsed > 60) this.share *= Math.max(40 / elapsed, 0.3);
    if (elapsed > 0 && elapsed < 25) this.share *= 1.15;
    this.share = clamp(this.share, Math.min(1, 20000 / count), 1);
    const share = this.isMoving ? this.share : 1;
    drawFrame(share, Math.min(elapsed, 100) / 1000);
    // Only frames that follow each other at once tell how long one takes.
    this.lastTime = this.isMoving ? time : null;
    if (particles) return this.request();
    requestAnimationFrame(() => {
      if (!this.isDue) this.lastTime = null;
    });
    if (share < 1) this.timer = setTimeout(() => this.request(), 250);
  },
};

function drawFrame(share, seconds) {
  const size = [main.clientWidth, main.clientHeight];
  const [width, height] = size.map((x) => Math.round(x * devicePixelRatio));
  for (const canvas of [picture, labels]) {
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  }
  camera.fit(...size);
  painter?.paint(camera, share, particles?.advance(seconds));
  drawLabels();
}

function drawLabels() {
  const pen = labels.getContext("2d");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, ...camera.size);
  drawAxes(pen, camera);
  if (!hovered) return;
  pen.strokeStyle = "#222";
  pen.beginPath();
  pen.arc(...camera.spotOf(placeAt(hovered.index, hovered.part)), 4, 0, 2 * Math.PI);
  pen.stroke();
}

function describe({ index, part }) {
  const rows = [...chooser.options]
    .filter((option) => option.value !== "")
    .map((option) => [option.text, Number(between(valuesOf(option.value), index, part).toPrecision(5))]);
  placeAt(index, part).forEach((x, a) => {
    const { name, half, range: [low, high] } = axes[a];
    if (half === 0) return;
    const digits = clamp(Math.ceil(4 - Math.log10(high - low)), 0, 100);
    const value = (low + high) / 2 + ((x / half) * (high - low)) / 2;
    rows.push([name, Number(value.toFixed(digits))]);
  });
  return rows.map((row) => row.join(": ")).join("\n");
}

function readAt(spot) {
  if (!camera.size) return;
  hovered = spot && camera.pick(spot);
  reading.textContent = hovered ? describe(hovered) : "";
  drawLabels();
  if (!hovered) return;
  const [left, top] = [reading.offsetWidth, reading.offsetHeight].map((extent, c) =>
    Math.max(spot[c] + 14 + extent < camera.size[c] ? spot[c] + 14 : spot[c] - 14 - extent, 0),
  );
  Object.assign(reading.style, { left: `${left}px`, top: `${top}px` });
}

function chooseColors() {
  const bar = $(`#bar-${chooser.value}`);
  for (const other of document.querySelectorAll("figure:not(#bar-background)")) {
    other.hidden = other !== bar;
  }
  if (bar) painter?.setColors(levelsOf(valuesOf(chooser.value), bar), bar.dataset.colors.split(" "));
  else painter?.setColors([], [main.dataset.color, main.dataset.color]);
  frames.request();
}

function changeView(change) {
  if (!camera.size) return;
  if (hovered) readAt(null);
  change();
  frames.request(true);
}

// A drag turns a volume and moves a plane. Shift or another button does the other, and two
// fingers zoom.
function drag(event, from, to) {
  const [x, y] = [to[0] - from[0], to[1] - from[1]];
  const other = [...pointers.values()].find((spot) => spot !== to);
  if (other) {
    const apart = (spot) => Math.hypot(spot[0] - other[0], spot[1] - other[1]) || 1;
    camera.zoomAt(other, apart(to) / apart(from));
  } else if ((event.shiftKey || event.buttons > 1) === (main.dataset.flat === "1")) {
    camera.turn(-0.4 * x, 0.4 * y);
  } else {
    camera.move(x, y);
  }
}

function listen() {
  const spotOf = (event) => [event.offsetX, event.offsetY];
  labels.onpointerdown = (event) => {
    labels.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, spotOf(event));
    readAt(spotOf(event));
  };
  labels.onpointerup = labels.onpointercancel = (event) => pointers.delete(event.pointerId);
  labels.onpointerleave = (event) => event.pointerType === "touch" || readAt(null);
  labels.onpointermove = (event) => {
    const [from, to] = [pointers.get(event.pointerId), spotOf(event)];
    if (!from) return readAt(to);
    pointers.set(event.pointerId, to);
    changeView(() => drag(event, from, to));
  };
  labels.oncontextmenu = (event) => event.preventDefault();
  labels.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    changeView(() => camera.zoomAt(spotOf(event), Math.exp(-0.002 * pixels)));
  };
  const keys = {
    ArrowLeft: () => camera.turn(5, 0),
    ArrowRight: () => camera.turn(-5, 0),
    ArrowUp: () => camera.turn(0, -5),
    ArrowDown: () => camera.turn(0, 5),
    "+": () => camera.zoomAt(camera.centre, 1.25),
    "-": () => camera.zoomAt(camera.centre, 0.8),
  };
  labels.onkeydown = (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    changeView(keys[event.key]);
  };
  chooser.onchange = chooseColors;
  $("#reset").onclick = () => changeView(() => camera.reset());
  $("#play").disabled = !kinds.includes(JOINED);
  $("#play").onclick = ({ target }) => {
    particles = particles ? null : new Particles();
    target.textContent = particles ? "Stop" : "Play";
    frames.request();
  };
  new ResizeObserver(() => frames.request()).observe(main);
  picture.addEventListener("webglcontextlost", (event) => event.preventDefault());
  picture.addEventListener("webglcontextrestored", startPainter);
}

function startPainter() {
  const gl = picture.getContext("webgl2", { alpha: false });
  try {
    if (!gl) throw Error("this browser has no WebGL 2; turn that on, or draw a .png or an .svg");
    painter = new Painter(gl);
  } catch (error) {
    $("footer").textContent = `The lines cannot be shown: ${error.message}`;
  }
  chooseColors();
}

camera.reset();
await $("#sheet")?.decode();
startPainter();
listen();
