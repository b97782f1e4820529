// Show one frame. Python has decided all that is in it, and text only ever enters as text.

const byId = (id) => document.getElementById(id);
const SMALLEST_SCALE = 0.6; // below this, text is too small to read, so the picture scrolls

function html(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function scaleFor(picture, { width, height }, shareOfWindow) {
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const isNarrow = innerWidth <= 800; // then the page scrolls anyway, so only the width counts
  const tallest = isNarrow ? Infinity : innerHeight * shareOfWindow;
  return Math.min((picture.parentElement.clientWidth - 1) / width, tallest / height, rem / 11);
}

function resize(picture, size, shareOfWindow) {
  const scale = Math.max(SMALLEST_SCALE, scaleFor(picture, size, shareOfWindow));
  picture.setAttribute("viewBox", `0 0 ${size.width} ${size.height}`);
  picture.setAttribute("width", size.width * scale);
  picture.setAttribute("height", size.height * scale);
}

function box(className, [x, y], [width, height], title, ...texts) {
  const outline = svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: 9 });
  const attributes = { class: `task ${className}`, transform: `translate(${x} ${y})` };
  return svg("g", attributes, svg("title", {}, title), outline, ...texts);
}

function arrow(path, state) {
  const line = svg("path", { class: "line", d: path });
  const length = line.getTotalLength();
  const [near, end] = [length - 0.1, length].map((at) => line.getPointAtLength(at));
  const quarterTurns = Math.round(Math.atan2(end.y - near.y, end.x - near.x) / (Math.PI / 2));
  const transform = `translate(${end.x} ${end.y}) rotate(${90 * quarterTurns})`;
  const head = svg("path", { class: "head", d: "M -1 -5.5 L 10 0 L -1 5.5 Z", transform });
  const gap = svg("path", { class: "gap", d: path }); // shows which of two crossing arrows is which
  return svg("g", { class: `arrow ${state}` }, gap, line, head);
}

function drawGraph(scene, frame, asking) {
  const picture = byId("graph");
  const share = asking ? 0.6 : 0.46;
  const [across, down] = scene.drawings;
  const drawing = scaleFor(picture, down, share) > scaleFor(picture, across, share) ? down : across;
  resize(picture, drawing, share);
  const states = frame.arrows.map((state) => (asking && state === "active" ? "used" : state));
  const arrows = drawing.paths.map((path, index) => arrow(path, states[index]));
  const tasks = scene.tasks.map((task, index) => {
    const { state, note, active } = frame.tasks[index];
    const isSecret = asking && (state === "ready" || state === "waiting");
    const className = isSecret ? "waiting" : `${state} ${active && !asking ? "active" : ""}`;
    const priority = svg("tspan", { class: "priority" }, ` (${task.priority})`);
    const words = isSecret ? "" : note;
    const name = svg("text", { class: "name", y: words ? -4 : 6 }, task.label, priority);
    const status = svg("text", { class: "note", y: 18 }, words);
    return box(className, drawing.centres[index], scene.box, task.id, name, status);
  });
  picture.replaceChildren(...arrows, ...tasks);
}

function drawHeap(scene, frame) {
  const { cells, made } = frame.structures.ready;
  const [width, height] = [scene.heapBoxWidth, 46];
  const depth = (index) => Math.floor(Math.log2(index + 1));
  const column = width + 44; // with room for the index
  const centre = (index) => [(scene.heapColumns[index] + 0.5) * column + 10, 28 + depth(index) * 64];
  const size = {
    width: (Math.max(0, ...scene.heapColumns) + 1) * column + 20,
    height: 56 + depth(Math.max(0, scene.heapColumns.length - 1)) * 64,
  };
  resize(byId("tree"), size, 0.22);
  const branches = [];
  const boxes = frame.heap.map((taskIndex, index) => {
    const task = scene.tasks[taskIndex];
    if (index > 0) {
      const [[x1, y1], [x2, y2]] = [centre(Math.floor((index - 1) / 2)), centre(index)];
      branches.push(svg("line", { class: "branch", x1, y1, x2, y2 }));
    }
    return box(
      cells[index].changed ? "changed" : "ready", centre(index), [width, height], cells[index].text,
      svg("text", { class: "priority", y: -4 }, task.priority),
      svg("text", { class: "name", y: 15 }, task.label),
      svg("text", { class: "index", x: -width / 2 - 15, y: -10 }, `[${index}]`),
    );
  });
  byId("tree").replaceChildren(...branches, ...boxes);
  const items = cells.map((each, at) => html("li", "", cell(each), html("small", "", `[${at}]`)));
  byId("list").replaceChildren(...(items.length ? items : [nothing("li", made)]));
}

const cell = ({ text, changed }) => html("span", changed ? "cell changed" : "cell", text);
const nothing = (tag, made) => html(tag, "nothing", made ? "empty" : "not made yet");

function drawStructures(frame) {
  const rows = Object.entries(frame.structures).flatMap(([name, { made, changed, cells }]) => [
    html("dt", changed ? "changed" : "", name),
    html("dd", name, ...(cells.length ? cells.map(cell) : [nothing("span", made)])),
  ]);
  byId("structures").replaceChildren(...rows);
}

function drawCode(scene, frame) {
  const lines = scene.source.map(([number, text]) => {
    const code = html("code", "", text);
    // A line that wraps goes on to the right of its own indentation.
    const indent = text.length - text.trimStart().length + 4;
    code.style.paddingLeft = `${indent}ch`;
    code.style.textIndent = `-${indent}ch`;
    const margin = html("span", "", String(number).padStart(3));
    return html("div", number === frame.line ? "current" : "", margin, code);
  });
  byId("code").replaceChildren(...lines);
}

function drawFrame(scene, frame, asking) {
  byId("stage").textContent = frame.stage;
  byId("why").textContent = frame.why;
  drawGraph(scene, frame, asking);
  drawHeap(scene, frame);
  drawStructures(frame);
  drawCode(scene, frame);
}
