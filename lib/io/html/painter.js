// Draws the lines and their surroundings with WebGL 2, and the axes on a canvas over that.

const TEXTURE_WIDTH = 2048;
// Lines with more points are one pixel wide, which takes a third of the vertices.
const MOST_WIDE_POINTS = 150000;

const VERTEX_PRELUDE = `#version 300 es
uniform mat3 turn;
uniform vec2 size, centre;
uniform float scale, pixel;
uniform highp sampler2D points, levels;
uniform sampler2D palette;
out vec4 color;
out vec2 spot;
vec4 fetch(highp sampler2D from, int i) {
  return texelFetch(from, ivec2(i % ${TEXTURE_WIDTH}, i / ${TEXTURE_WIDTH}), 0);
}
vec3 seen(vec3 p) { vec3 q = p * turn; return vec3(centre + scale * q.xy, q.z); }
vec4 clipped(vec3 q) { return vec4(vec2(2, -2) * (q.xy / size - 0.5), -q.z / 2.0, 1); }
// The palette ends with the colour of NaN.
vec3 colorAt(int i) {
  float level = fetch(levels, i).r, n = float(textureSize(palette, 0).x);
  return texture(palette, vec2((level < 0.0 ? n - 0.5 : 0.5 + level * (n - 2.0)) / n, 0.5)).rgb;
}
const vec4 nowhere = vec4(2, 2, 2, 1);
`;

const FRAGMENT_PRELUDE = `#version 300 es
precision highp float;
uniform sampler2D sheet;
in vec4 color;
in vec2 spot;
out vec4 result;
`;

const SHADERS = {
  // A segment has two vertices, or six if it has a width. Far lines are paler.
  lines: [
    `uniform float width, paleness;
    void main() {
      int corners = width > 0.0 ? 6 : 2, i = gl_VertexID / corners, corner = gl_VertexID % corners;
      vec4 first = fetch(points, i);
      if (first.w != ${JOINED}.0) { gl_Position = nowhere; return; }
      vec3 a = seen(first.xyz), b = seen(fetch(points, i + 1).xyz), q = corner % 2 == 0 ? a : b;
      vec2 along = (b.xy - a.xy) / max(length(b.xy - a.xy), 1e-6);
      q.xy += (corner < 2 || corner == 3 ? 0.5 : -0.5) * width * vec2(-along.y, along.x);
      gl_Position = clipped(q);
      color = vec4(mix(colorAt(i + corner % 2), vec3(1), paleness * clamp(0.4 - 0.5 * q.z, 0.0, 1.0)), 1);
    }`,
    "void main() { result = color; }",
  ],
  // Each vertex is a point's index, and a part of the way to the next.
  dots: [
    `in vec3 vertex;
    uniform float width;
    void main() {
      int i = int(vertex.x);
      vec4 p = fetch(points, i);
      if (p.w == ${JOINED}.0) p = mix(p, fetch(points, i + 1), vertex.y);
      gl_Position = clipped(seen(p.xyz) + vec3(0, 0, 0.01));
      gl_PointSize = width * pixel;
      color = vec4(colorAt(i), 1);
      spot = vec2(width);
    }`,
    `void main() {
      float radius = length(gl_PointCoord - 0.5);
      if (radius > 0.5) discard;
      result = spot.x > 4.0 && radius > 0.33 ? vec4(0.13, 0.13, 0.13, 1) : color;
    }`,
  ],
  // Walls lie a little behind the lines that run along them.
  solid: [
    `in vec3 vertex, normal;
    uniform float opacity;
    void main() {
      vec3 n = normal * turn;
      float lit = 0.5 + 0.5 * dot(n * sign(n.z), vec3(-0.4, -0.7, 0.59));
      gl_Position = clipped(seen(vertex) - vec3(0, 0, 0.012));
      color = vec4(vec3(mix(0.61, 0.94, lit)), opacity);
    }`,
    "void main() { result = color; }",
  ],
  edges: [
    "in vec3 vertex; void main() { gl_Position = clipped(seen(vertex)); }",
    "void main() { result = vec4(0.4, 0.4, 0.42, 1); }",
  ],
  sheet: [
    `in vec3 vertex;
    void main() {
      gl_Position = clipped(seen(vertex));
      spot = vec2(gl_VertexID % 2, gl_VertexID / 2);
    }`,
    "void main() { result = texture(sheet, spot); }",
  ],
};

// Gives each triangle's unit normal, once for each of its corners.
function normalsOf(corners) {
  const normals = new Float32Array(corners.length);
  for (let i = 0; i < corners.length; i += 9) {
    const [a, b] = [3, 6].map((k) => [0, 1, 2].map((c) => corners[i + k + c] - corners[i + c]));
    const n = [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
    const length = Math.hypot(...n) || 1;
    for (let k = 0; k < 9; ++k) normals[i + k] = n[k % 3] / length;
  }
  return normals;
}

class Painter {
  constructor(gl) {
    this.gl = gl;
    this.units = { points: 0, levels: 1, palette: 2, sheet: 3 };
    this.textures = {};
    this.programs = {};
    for (const [name, sources] of Object.entries(SHADERS)) this.programs[name] = this.link(sources);
    const marked = new Float32Array(4 * count);
    const alone = [];
    for (let i = 0; i < count; ++i) {
      for (let c = 0; c < 3; ++c) marked[4 * i + c] = points[3 * i + c];
      marked[4 * i + 3] = kinds[i];
      if (kinds[i] === ALONE) alone.push(i, 0);
    }
    this.storeFloats("points", marked, 4);
    const solid = (corners) => this.shape(3, corners, normalsOf(corners));
    this.shapes = {
      lines: this.shape(3),
      dots: this.shape(2, new Float32Array(alone)),
      particles: this.shape(2, new Float32Array()),
      walls: solid(readArray("walls")),
      surface: solid(readArray("surface")),
      edges: this.shape(3, readArray("edges")),
      sheet: this.shape(3, readArray("sheet-corners")),
    };
    if ($("#sheet")) {
      this.bindTexture("sheet", gl.LINEAR);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, $("#sheet"));
    }
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.enable(gl.BLEND);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.clearColor(1, 1, 1, 1);
  }

  link([vertex, fragment]) {
    const gl = this.gl;
    const program = gl.createProgram();
    for (const [type, source] of [
      [gl.VERTEX_SHADER, VERTEX_PRELUDE + vertex],
      [gl.FRAGMENT_SHADER, FRAGMENT_PRELUDE + fragment],
    ]) {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.bindAttribLocation(program, 0, "vertex");
    gl.bindAttribLocation(program, 1, "normal");
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw Error(gl.getProgramInfoLog(program));
    return program;
  }

  // Each array has `width` numbers for a vertex.
  shape(width, ...arrays) {
    const gl = this.gl;
    const shape = { vertices: gl.createVertexArray(), count: (arrays[0]?.length ?? 0) / width };
    gl.bindVertexArray(shape.vertices);
    arrays.forEach((array, location) => {
      gl.bindBuffer(gl.ARRAY_BUFFER, (shape.buffer = gl.createBuffer()));
      gl.bufferData(gl.ARRAY_BUFFER, array, gl.STATIC_DRAW);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, width, gl.FLOAT, false, 0, 0);
    });
    return shape;
  }

  bindTexture(name, filter) {
    const gl = this.gl;
    gl.activeTexture(gl.TEXTURE0 + this.units[name]);
    gl.bindTexture(gl.TEXTURE_2D, (this.textures[name] ??= gl.createTexture()));
    for (const key of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) {
      gl.texParameteri(gl.TEXTURE_2D, key, filter);
    }
    for (const key of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) {
      gl.texParameteri(gl.TEXTURE_2D, key, gl.CLAMP_TO_EDGE);
    }
  }

  storeFloats(name, values, width) {
    const gl = this.gl;
    const rows = Math.floor(count / TEXTURE_WIDTH) + 1;
    const padded = new Float32Array(width * TEXTURE_WIDTH * rows);
    padded.set(values);
    const [inner, outer] = width === 4 ? [gl.RGBA32F, gl.RGBA] : [gl.R32F, gl.RED];
    this.bindTexture(name, gl.NEAREST);
    gl.texImage2D(gl.TEXTURE_2D, 0, inner, TEXTURE_WIDTH, rows, 0, outer, gl.FLOAT, padded);
  }

  setColors(levels, colors) {
    const gl = this.gl;
    const bytes = new Uint8Array(colors.flatMap((color) => [...rgbOf(color), 255]));
    this.storeFloats("levels", levels, 1);
    this.bindTexture("palette", gl.LINEAR);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, colors.length, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  }

  draw(programName, shape, mode, numbers = {}) {
    if (shape.count === 0) return;
    const { gl, camera } = this;
    const program = this.programs[programName];
    const at = (name) => gl.getUniformLocation(program, name);
    gl.useProgram(program);
    gl.uniformMatrix3fv(at("turn"), false, [...camera.right, ...camera.down, ...camera.toEye]);
    gl.uniform2fv(at("size"), camera.size);
    gl.uniform2fv(at("centre"), camera.centre);
    const all = { scale: camera.scale, pixel: devicePixelRatio, ...numbers };
    for (const [name, value] of Object.entries(all)) gl.uniform1f(at(name), value);
    for (const [name, unit] of Object.entries(this.units)) gl.uniform1i(at(name), unit);
    gl.bindVertexArray(shape.vertices);
    gl.drawArrays(mode, 0, shape.count);
  }

  // Draws the first `share` of the lines, and any particles.
  paint(camera, share, particles) {
    const { gl, shapes } = this;
    this.camera = camera;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.depthMask(false);
    this.draw("sheet", shapes.sheet, gl.TRIANGLE_STRIP);
    gl.depthMask(true);
    this.draw("solid", shapes.surface, gl.TRIANGLES, { opacity: 1 });
    this.draw("edges", shapes.edges, gl.LINES);
    const isWide = count <= MOST_WIDE_POINTS;
    shapes.lines.count = Math.ceil(share * count) * (isWide ? 6 : 2);
    this.draw("lines", shapes.lines, isWide ? gl.TRIANGLES : gl.LINES, {
      width: isWide ? 1.6 : 0,
      paleness: main.dataset.flat === "1" ? 0 : 0.5,
    });
    const dots = { ...shapes.dots, count: Math.ceil(share * shapes.dots.count) };
    this.draw("dots", dots, gl.POINTS, { width: 3 });
    if (particles) {
      gl.bindBuffer(gl.ARRAY_BUFFER, shapes.particles.buffer);
      gl.bufferData(gl.ARRAY_BUFFER, particles, gl.STREAM_DRAW);
      shapes.particles.count = particles.length / 2;
      this.draw("dots", shapes.particles, gl.POINTS, { width: 6 });
    }
    // Walls that have the flow behind them are cut away, and lines show through the others.
    gl.enable(gl.CULL_FACE);
    this.draw("solid", shapes.walls, gl.TRIANGLES, { opacity: 0.7 });
    gl.disable(gl.CULL_FACE);
  }
}

// Numbers the lowest or the leftmost of an axis's four edges.
function drawRuler(pen, axis, edges, taken) {
  const run = [0, 1].map((c) => edges[0][1][c] - edges[0][0][c]);
  const length = Math.hypot(...run);
  if (length < 30) return;
  let out = [-run[1] / length, run[0] / length];
  if (Math.abs(out[1]) > 1e-6 ? out[1] < 0 : out[0] > 0) out = out.map((x) => -x);
  const outness = ([start]) => start[0] * out[0] + start[1] * out[1];
  const [start] = edges.reduce((a, b) => (outness(b) > outness(a) ? b : a));
  const spotAt = (place, gap) => start.map((x, c) => x + place * run[c] + gap * out[c]);
  const write = (text, place, gap, isTurned = false) => {
    const half = [pen.measureText(text).width / 2 + 2, 7];
    if (isTurned) half.reverse();
    const reach = half[0] * Math.abs(out[0]) + half[1] * Math.abs(out[1]);
    const spot = spotAt(place, gap + reach);
    const meets = (other) => [0, 1].every((c) => Math.abs(other.spot[c] - spot[c]) < other.half[c] + half[c]);
    if (taken.some(meets)) return 0;
    taken.push({ spot, half });
    pen.save();
    pen.translate(...spot);
    if (isTurned) pen.rotate(-Math.PI / 2);
    pen.fillText(text, 0, 0);
    pen.restore();
    return 2 * reach;
  };
  let widest = 0;
  for (const { place, text } of axis.ticks) {
    pen.moveTo(...spotAt(place, 0));
    pen.lineTo(...spotAt(place, 4));
    widest = Math.max(widest, write(text, place, 6));
  }
  write(axis.title, 0.5, 12 + widest, Math.abs(out[0]) > 0.99 && axis.title.length > 1);
}

function drawAxes(pen, camera) {
  pen.font = getComputedStyle(main).font;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.fillStyle = "#222";
  pen.strokeStyle = "#8888";
  pen.beginPath();
  const taken = [];
  axes.forEach((axis, a) => {
    const corner = (along, edge) => {
      const signs = [along, edge % 2 ? 1 : -1, edge > 1 ? 1 : -1];
      return camera.spotOf(axes.map(({ half }, c) => half * signs[(c - a + 3) % 3]));
    };
    const edges = [0, 1, 2, 3].map((edge) => [corner(-1, edge), corner(1, edge)]);
    for (const [start, end] of edges) {
      pen.moveTo(...start);
      pen.lineTo(...end);
    }
    drawRuler(pen, axis, edges, taken);
  });
  pen.stroke();
}
