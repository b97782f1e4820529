// The page of `replay`. After the recorded steps comes one more, which shows how the call ended.

const { steps, wrong } = data;
const end = steps.length;
const innermost = (step) => step.stack.at(-1);
const depthOf = (step, place) => step.depth - step.stack.length + place;

// Give each step the variables that it changed, and those of the last step that changed any.
const known = []; // for each open call, the text of each variable
let lastChange = [];
for (const step of steps) {
  if (step.kind === "call") known.length = step.depth - 1;
  step.changes = step.stack.flatMap((frame, place) => {
    const depth = depthOf(step, place);
    const before = known[depth] ?? new Map();
    known[depth] = new Map(frame.variables.map(({ name, text }) => [name, text]));
    const changed = frame.variables.filter(({ name, text }) => before.get(name) !== text);
    return changed.map(({ name }) => ({ name, depth }));
  });
  if (step.changes.length > 0 || step.kind === "call") lastChange = step.changes;
  step.marked = lastChange;
}

function sentence(step) {
  const { function: name } = innermost(step);
  const changed = step.changes.filter(({ depth }) => depth === step.depth - 1).map((each) => `\`${each.name}\``);
  switch (step.kind) {
    case "call": return `${name} starts.`;
    case "heap": return `This list is about to go to heapq.${step.value}.`;
    case "raise": return `${step.value} is raised here.`;
    case "return": return `${name} gives back ${step.value}`;
    default: return changed.length > 0 ? `It changed ${changed.join(", ")}.` : "It changed nothing that is shown here.";
  }
}

const brokenHeap = (step) => step?.heaps.find((heap) => heap.too_small.length > 0);
const breaksAHeap = (number) => steps[number]?.kind === "line" && brokenHeap(steps[number]) && !brokenHeap(steps[number - 1]);

function tell(number, step) {
  let why = number < end ? sentence(step) : "This is how the call ended.";
  if (breaksAHeap(number)) why += " The list is no longer a heap: see the red child in the tree.";
  if (number === wrong?.step) why += ` Here the first wrong id, '${wrong.id}', entered the result, at index ${wrong.place}.`;
  if (number === 0 && wrong) why += " The result is wrong: the red button goes to the step where that begins.";
  if (data.isCut && (number === 0 || number >= end - 1)) {
    why += ` The call took more than ${end} steps, and only the first ${end} are shown.`;
  }
  byId("stage").textContent = number < end ? `Line ${innermost(step).line}` : "The end";
  byId("why").textContent = why;
}

function drawFrame(step, frame, place) {
  const rows = frame.variables.flatMap(({ name, text }) => {
    const isMarked = step.marked.some((each) => each.name === name && each.depth === depthOf(step, place));
    const mark = isMarked ? "changed" : "";
    return [html("dt", mark, name), html("dd", "", html("span", `cell ${mark}`, text))];
  });
  const title = html("h3", "", `${frame.function}, line ${frame.line}`);
  return html("div", "frame", title, html("dl", "rows", ...rows));
}

// If there are several heaps, one that is out of order is the one to see.
function drawTheirHeap(step) {
  const heap = brokenHeap(step) ?? step.heaps.at(-1);
  const variable = step.stack.flatMap((frame) => frame.variables).findLast((each) => each.list === heap?.list);
  const isBroken = heap?.too_small.length > 0;
  let note = heap ? `${heap.size} in the list.` : "No list has gone to heapq yet.";
  if (heap?.size > heap?.entries.length) note += ` The first ${heap.entries.length} are drawn.`;
  if (isBroken) note = "Not a heap now: a red child is smaller than its parent.";
  byId("heap-name").textContent = `${variable?.name ?? "Your heap"}, as a tree`;
  byId("heap-note").textContent = note;
  byId("heap-note").className = isBroken ? "wrong" : "";
  const nodes = (heap?.entries ?? []).map((label, place) => (
    { label, className: heap.too_small.includes(place) ? "wrong" : "ready" }
  ));
  if (nodes.length > 0) drawHeap(byId("tree"), nodes);
  else byId("tree").replaceChildren();
}

function drawInput(number) {
  drawGraph(byId("graph"), data.graph.layout, data.graph.nodes.map(({ id, name, priority }) => ({
    label: priority ? `${name} (${priority})` : name,
    className: id === wrong?.id && number >= wrong.step ? "wrong" : "",
  })));
}

function show(number) {
  const step = steps[Math.min(number, end - 1)];
  const { file, line } = innermost(step);
  tell(number, step);
  byId("outcome-panel").hidden = number < end;
  byId("call-panel").hidden = number === end;
  byId("file").textContent = file;
  const lines = (data.sources[file] ?? []).map((text, index) => [index + 1, text]);
  const current = drawListing(byId("source"), lines, line);
  const hidden = step.depth - step.stack.length;
  byId("stack").replaceChildren(
    hidden > 0 ? html("p", "nothing", `${hidden} earlier calls are not shown.`) : "",
    ...step.stack.map((frame, place) => drawFrame(step, frame, place)),
  );
  byId("printed").textContent = steps.slice(0, number + 1).map((each) => each.printed).join("");
  byId("printed").scrollTop = byId("printed").scrollHeight;
  if (!byId("heap-panel").hidden) drawTheirHeap(step);
  if (data.graph) drawInput(number);
  // With a few lines around it, the marked line can be read in its place.
  byId("source").scrollTop += current ? current.getBoundingClientRect().top - middleOf(byId("source")) : 0;
  const changed = all("#stack .cell.changed").at(-1);
  const redChild = breaksAHeap(number) ? all("#tree .wrong")[0] : null;
  reveal(all(".frame").at(-1), redChild, changed, number < end ? current : byId("outcome-panel"));
}

function middleOf(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return (top + bottom) / 2;
}

byId("call").textContent = data.call;
byId("outcome").textContent = data.outcome.replaceAll(/\n {10}(?=\S)/g, " "); // wrapped for a terminal
byId("printed-panel").hidden = !steps.some((step) => step.printed);
byId("heap-panel").hidden = !steps.some((step) => step.heaps.length > 0);
byId("graph-panel").hidden = !data.graph;
byId("pictures").hidden = byId("heap-panel").hidden && !data.graph;
byId("to-wrong").hidden = !wrong;
const go = controls(end + 1, show);
if (wrong) {
  byId("to-wrong").onclick = () => go(wrong.step);
  byId("keys").append(" ", html("kbd", "", "W"), " goes to the first wrong id.");
  addEventListener("keydown", (event) => {
    if (isOurKey(event) && event.key.toLowerCase() === "w") go(wrong.step);
  });
}
