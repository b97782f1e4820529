// Draw a graph, a heap or a listing. A label is wrapped and never cut, so it names only one thing.
// A node is { label, className, note }, and only its label is required.

// A picture that would need less than SMALLEST_SCALE to fit is too hard to read, so it scrolls.
// One with the class "whole" never scrolls: it is packed closer, and made as small as it must be.
const isWhole = (picture) => picture.classList.contains("whole");
const [SMALLEST_SCALE, SCROLLING_SCALE] = [0.7, 0.8];
const LINE = 18; // the height of a line of text, to suit the fonts in page.css
const MARGIN = 5;
const WRAPS = [24, 12, 8, 5]; // the lengths of line to try, in characters
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `bold 16px ${getComputedStyle(document.body).getPropertyValue("--mono")}`;

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// Break a label into lines between its words. Only a very long word is broken inside.
function wrap(label, columns) {
  const square = Math.ceil(Math.sqrt(3 * label.length)); // keeps a long label's box in shape
  const word = new RegExp(`-?[^-_./ ]{1,${Math.max(14, square)}}[-_./ ]?|.`, "gsu");
  const lines = [""];
  for (const piece of label.match(word) ?? []) {
    const fits = (lines.at(-1) + piece).trimEnd().length <= Math.max(columns, square);
    if (fits || lines.at(-1) === "") lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines;
}

// The size of a box that can hold any of these labels.
function boxFor(labels, columns, hasNote) {
  const wrapped = labels.map((label) => wrap(label, columns));
  const widths = wrapped.flat().map((line) => ruler.measureText(line.trimEnd()).width);
  const lines = Math.max(1, ...wrapped.map((each) => each.length)) + (hasNote ? 1 : 0);
  return { width: Math.max(hasNote ? 78 : 16, ...widths) + 12, height: lines * LINE + 8, columns };
}

function drawBox({ label, className = "", note = "" }, [x, y], { width, height, columns }) {
  const lines = wrap(label, columns).map((line) => svg("text", { class: "name" }, line));
  if (note) lines.push(svg("text", { class: "note" }, note));
  lines.forEach((line, index) => line.setAttribute("y", (index - lines.length / 2) * LINE + 14));
  const outline = svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: 7 });
  const attributes = { class: `task ${className}`, transform: `translate(${x} ${y})` };
  return svg("g", attributes, svg("title", {}, label), outline, ...lines);
}

function scaleFor(picture, { width, height }) {
  return Math.min((picture.offsetWidth - 2) / width, (picture.offsetHeight - 2) / height);
}

// The plan that can be drawn largest. One that `isTangled` must fit, and be clearly larger.
function bestPlan(picture, plans) {
  function merit(plan) {
    const scale = Math.min(1.1, scaleFor(picture, plan));
    if (!plan.isTangled) return scale;
    return scale < SMALLEST_SCALE ? 0 : Math.max(SMALLEST_SCALE, 0.75 * scale);
  }
  return plans.reduce((best, plan) => (merit(plan) > merit(best) ? plan : best));
}

function fill(picture, plan, children) {
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const fitting = Math.min(scaleFor(picture, plan), rem / 11);
  const scale = fitting < SMALLEST_SCALE && !isWhole(picture) ? SCROLLING_SCALE : fitting;
  const canvas = picture.firstElementChild ?? picture.appendChild(svg("svg", {}));
  canvas.setAttribute("viewBox", `0 0 ${plan.width} ${plan.height}`);
  canvas.setAttribute("width", plan.width * scale);
  canvas.setAttribute("height", plan.height * scale);
  canvas.replaceChildren(...children);
}

// One way to draw a graph. `along` goes from layer to layer, and `across` goes within a layer.
function graphPlan(drawing, box, downwards, isTangled, isPacked) {
  const [depth, breadth] = downwards ? [box.height, box.width] : [box.width, box.height];
  const gap = drawing.routes.length === 0 ? 12 : (downwards ? 32 : 42) - (isPacked ? 10 : 0);
  const [stride, lane] = [depth + gap, breadth + 12];
  const xy = (along, across) => (downwards ? [across, along] : [along, across]);
  // `side` is -1 where a layer begins, 0 in its middle, and 1 where it ends.
  const at = ([layer, across], side, shift = 0) =>
    [MARGIN + layer * stride + (depth * (side + 1)) / 2, MARGIN + across * lane + shift];
  const [width, height] = xy(Math.max(1, drawing.layers) * stride - gap + 2 * MARGIN, drawing.breadth * lane + 2 * MARGIN);
  return { drawing, box, breadth, xy, at, width, height, isTangled };
}

// Arrows that share a side of a task are spread along it, in the order that they come in.
function portShift(plan, route, place, neighbour) {
  const ends = plan.drawing.routes.flatMap((each) => [[each, each[0], each[1]], [each, each.at(-1), each.at(-2)]]);
  const sharing = ends.filter(([, end, next]) => String(end) === String(place) && next[0] === neighbour[0]);
  sharing.sort((one, other) => one[2][1] - other[2][1]);
  const gap = Math.min(20, plan.breadth / (sharing.length + 0.5));
  return gap * (sharing.findIndex(([each]) => each === route) - (sharing.length - 1) / 2);
}

// An arrow bends only between two layers, where there are no boxes.
function drawArrow(plan, route, className) {
  const way = Math.sign(route[1][0] - route[0][0]); // -1 for an arrow that closes a cycle
  const [tip, across] = plan.at(route.at(-1), -way, portShift(plan, route, route.at(-1), route.at(-2)));
  const neck = tip - 10 * way;
  const points = [
    plan.at(route[0], way, portShift(plan, route, route[0], route[1])),
    ...route.slice(1, -1).flatMap((place) => [plan.at(place, -way), plan.at(place, way)]),
    [neck, across],
  ];
  const curves = points.slice(1).map(([along, to], index) => {
    const [start, from] = points[index];
    const middle = (start + along) / 2;
    return `C ${plan.xy(middle, from)} ${plan.xy(middle, to)} ${plan.xy(along, to)}`;
  });
  const d = `M ${plan.xy(...points[0])} ${curves.join(" ")}`;
  const head = `M ${plan.xy(neck, across - 5)} L ${plan.xy(tip, across)} L ${plan.xy(neck, across + 5)} Z`;
  return svg("g", { class: `arrow ${className}` },
    svg("path", { class: "gap", d }), // shows which of two crossing arrows is which
    svg("path", { class: "line", d }),
    svg("path", { class: "head", d: head }));
}

const chosenPlans = new WeakMap(); // a graph keeps its shape until its room changes

// `layout` comes from graph_layout.py. There is one node for each of its ids, and one class for
// each of its arrows. Returns the nodes' elements.
function drawGraph(picture, layout, nodes, arrowClasses = []) {
  const room = `${innerWidth} ${innerHeight} ${isWhole(picture)}`;
  if (chosenPlans.get(layout)?.room !== room) {
    const hasNote = nodes.some((node) => node.note !== undefined);
    const boxes = WRAPS.map((columns) => boxFor(nodes.map((node) => node.label), columns, hasNote));
    // In a narrowed drawing, arrows are longer and harder to follow.
    const isTangled = (index) => index > 0 && layout.arrows.length > 0;
    const plans = layout.drawings.flatMap((drawing, index) =>
      boxes.flatMap((box) => [false, true].map((down) => graphPlan(drawing, box, down, isTangled(index), isWhole(picture)))));
    chosenPlans.set(layout, { room, plan: bestPlan(picture, plans) });
  }
  const { plan } = chosenPlans.get(layout);
  const arrows = plan.drawing.routes.map((route, index) => drawArrow(plan, route, arrowClasses[index] ?? "open"));
  const boxes = nodes.map((node, index) => drawBox(node, plan.xy(...plan.at(plan.drawing.tasks[index], 0)), plan.box));
  fill(picture, plan, [...arrows, ...boxes]);
  return boxes;
}

// The column of each index in a heap's tree: each leaf has its own, and a parent is centred.
function heapColumns(size) {
  const columns = [];
  let free = 0;
  function place(index) {
    const [left, right] = [2 * index + 1, 2 * index + 2];
    if (left >= size) columns[index] = free++;
    else if (right < size) columns[index] = (place(left) + place(right)) / 2;
    else { // an only child belongs to the left of its parent
      columns[index] = place(left) + 0.3;
      free += 0.3;
    }
    return columns[index];
  }
  place(0);
  return columns;
}

// Draw a list as a tree. Give `most` nodes and all the `labels` of a whole run, and the tree keeps
// its size from step to step. Returns the nodes' elements.
function drawHeap(picture, nodes, { most = nodes.length, labels = nodes.map((node) => node.label) } = {}) {
  const columns = heapColumns(Math.max(most, nodes.length));
  const depth = (index) => Math.floor(Math.log2(index + 1));
  const plan = bestPlan(picture, WRAPS.map((wrapAt) => {
    const box = boxFor(labels, wrapAt, false);
    const [lane, stride] = [box.width + 8, box.height + 17];
    const centre = (index) => [(columns[index] + 0.5) * lane + MARGIN, (depth(index) + 1) * stride - box.height / 2];
    const width = (Math.max(...columns) + 1) * lane + 2 * MARGIN;
    return { box, centre, width, height: (depth(columns.length - 1) + 1) * stride + MARGIN };
  }));
  const branches = nodes.slice(1).map((_, index) => {
    const [[x1, y1], [x2, y2]] = [plan.centre(Math.floor(index / 2)), plan.centre(index + 1)];
    return svg("line", { class: "branch", x1, y1: y1 + plan.box.height / 2, x2, y2: y2 - plan.box.height / 2 });
  });
  const indexes = nodes.map((_, index) => {
    const [x, y] = plan.centre(index);
    const outwards = index % 2 === 1 ? -1 : 1; // away from the branch that comes in
    return svg("text", { class: "index", x: x + outwards * (plan.box.width / 2 - 12), y: y - plan.box.height / 2 - 5 }, `[${index}]`);
  });
  const boxes = nodes.map((node, index) => drawBox(node, plan.centre(index), plan.box));
  fill(picture, plan, [...branches, ...indexes, ...boxes]);
  return boxes;
}

// `lines` holds [number, text] pairs. Returns the element of the line whose number is `current`.
function drawListing(listing, lines, current) {
  listing.replaceChildren(...lines.map(([number, text]) => {
    const code = html("code", "", text);
    // A line that wraps goes on to the right of its own indentation.
    const indent = text.length - text.trimStart().length + 4;
    code.style.paddingLeft = `${indent}ch`;
    code.style.textIndent = `-${indent}ch`;
    const margin = html("span", "", String(number).padStart(3));
    return html("div", String(number) === String(current) ? "current" : "", margin, code);
  }));
  return listing.querySelector(".current");
}
