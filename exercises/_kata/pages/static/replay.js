// The page of `replay`. After the recorded steps comes one more, which shows how the call ended.

const { wrong } = data;
const isCut = data.steps.at(-1).kind === "cut";
const steps = data.steps.filter((step) => step.kind !== "cut");
const end = steps.length;
const innermost = (step) => step.stack.at(-1);
const code = (text) => html("code", "", text);
const codes = (names) => names.flatMap((name) => [", ", code(name)]).slice(1);
const textOf = ({ parts }) => parts.filter((part) => typeof part === "string").join("");
const variablesOf = (step) => step.stack.flatMap((frame) => frame.variables);
const changedIn = (frame) => frame.variables.filter((each) => each.is_changed).map((each) => each.name);

// What the caller does after the call is shown as a frame of its own.
for (const step of steps.filter(({ kind }) => kind === "later")) {
  const { file } = innermost(steps[0]);
  Object.assign(step, { depth: 1, heaps: [], stack: [{ file, function: "The caller", run: -1, variables: step.variables }] });
}

// A step that changes nothing goes on marking the last change.
let lastChange = [];
for (const step of steps) {
  const changes = step.stack.flatMap((frame) => changedIn(frame).map((name) => `${frame.run} ${name}`));
  if (changes.length > 0 || step.kind === "call") lastChange = changes;
  step.marked = lastChange;
}

// A list is meant as a heap from its start if heapq gets it; or, with heapify, from that line on.
const heapFrom = new Map(steps.flatMap((step, number) => (
  step.kind === "heap" ? [[step.list, step.value === "heapify" ? number : -1]] : []
)));
steps.forEach((step, number) => {
  step.heaps = step.heaps.filter(({ list }) => heapFrom.get(list) <= number);
  const isInSight = ({ list }) => variablesOf(step).some(({ parts }) => parts.includes(list));
  if (step.heaps.some(isInSight)) step.heaps = step.heaps.filter(isInSight);
});
const brokenHeap = (step) => step?.heaps.find((heap) => heap.too_small.length > 0);
const breaksAHeap = (number) => steps[number]?.kind === "line" && brokenHeap(steps[number]) && !brokenHeap(steps[number - 1]);

// Of the loops that were running when the code was stopped, the one that had gone round most often.
function stuckLoop() {
  let best = null;
  for (const { run, file, line: last } of steps.at(-1).stack) {
    for (const [line, until] of data.loops[file].filter(([from, to]) => from <= last && last <= to)) {
      let rounds = [];
      steps.forEach((step, number) => {
        const frame = innermost(step);
        if (frame.run === run && (frame.line < line || frame.line > until)) rounds = [];
        if (frame.run === run && frame.line === line && step.kind === "line") rounds.push(number);
      });
      if (rounds.length > Math.max(3, best?.rounds.length ?? 0)) best = { line, until, rounds };
    }
  }
  if (!best) return null;
  // Between the last rounds too, or a value that changes and changes back would count as the same.
  const { run } = innermost(steps[best.rounds[0]]);
  const frames = steps.slice(best.rounds[Math.floor(best.rounds.length / 2)] + 1).flatMap((step) => step.stack);
  const changed = frames.filter((frame) => frame.run === run).flatMap(changedIn);
  const names = innermost(steps[best.rounds.at(-1)]).variables.filter((each) => !textOf(each).endsWith("in all)"));
  return { ...best, step: best.rounds.at(-1), same: names.map(({ name }) => name).filter((name) => !changed.includes(name)) };
}

// Where the red button, the key W and the last screen lead.
const loop = data.wasStopped ? stuckLoop() : null;
const escaped = steps.findLast((step) => step.depth === 1 && step.kind !== "later");
const isRaised = !isCut && escaped.kind === "leave";
const target = loop ? { step: loop.step, label: "The loop" }
  : isRaised ? { step: escaped.origin, label: "The error" }
  : wrong && { step: wrong.step, label: "First wrong id" };

function aboutTheLoop() {
  const same = loop.same.length > 0 ? [" In its last rounds, these did not change: ", ...codes(loop.same), "."] : [];
  return [` The loop on line ${loop.line} never ended: it had gone round ${loop.rounds.length} times when the recording stopped.`, ...same];
}

function aboutAnItem({ items, names, where: [, , kind], stack }) {
  const variables = stack.flatMap((frame) => frame.variables);
  const values = names.slice(-3).map((name) => [name, variables.findLast((each) => each.name === name)]);
  const known = values.filter(([, each]) => each).map(([name, each]) => `${name} = ${shortened(textOf(each))}`);
  const start = known.length > 0 ? ["With ", ...codes(known), ": "] : [];
  if (items.at(-1) === null) return [...start, "the condition is false, so this item is left out."];
  return [...start, code(shortened(items.at(-1))), kind === "GeneratorExp" ? " is given out." : " is kept."];
}

const shortened = (text) => (text.length > 48 ? `${text.slice(0, 44)} ...` : text);

function soFar({ items, where: [, , kind] }) {
  const kept = items.filter((each) => each !== null);
  if (kind === "GeneratorExp") return ["given out so far", kept.join(", ") || "nothing"];
  if (kind === "ListComp") return ["the list so far", `[${kept.join(", ")}]`];
  return ["added so far", kept.join(", ") || "nothing"]; // a set or a dict keeps only one of equal items
}

function sentence(step) {
  const name = code(innermost(step).function);
  const changed = changedIn(innermost(step));
  const value = code(step.value);
  switch (step.kind) {
    case "call": return [name, " starts."];
    case "resume": return [name, " goes on from where it paused."];
    case "pause": return [name, " yields ", value, ", and pauses."];
    case "return": return [name, " gives back ", value];
    case "raise": return [value, " is raised here."];
    case "arrive": return [value, ", which was raised earlier, reaches this line."];
    case "leave": return [value, " passes through ", name, ", which ends without a result."];
    case "heap": return ["This list is about to go to ", code(`heapq.${step.value}`), "."];
    case "item": return aboutAnItem(step);
    case "fold": return ["This comprehension goes on. Its other items are not shown."];
    case "later": return ["After the call, the test goes on, and this changes: ", ...codes(changed), "."];
    default: return changed.length > 0 ? ["It changed ", ...codes(changed), "."] : ["It changed nothing that is shown here."];
  }
}

function tell(number, step) {
  const why = number < end ? sentence(step) : ["This is how the call ended."];
  if (number === end && isRaised) why.push(" The marked line raised the error.");
  if (breaksAHeap(number)) why.push(" The list is no longer a heap: see the red child in the tree.");
  if (loop && [loop.step, end].includes(number)) why.push(...aboutTheLoop());
  else if (isCut && (number === 0 || number >= end - 1)) why.push(` The call was long, and only the first ${end} steps are shown.`);
  if (number === wrong?.step) why.push(` Here the first wrong id, '${wrong.id}', entered the result, at index ${wrong.place}.`);
  if (number === 0 && target) why.push(" The red button goes to the step where it goes wrong.");
  byId("stage").textContent = number === end ? "The end" : step.kind === "later" ? "Later" : `Line ${lineOf(step)}`;
  byId("why").replaceChildren(...why);
}

const lineOf = (step) => step.where?.[0] ?? innermost(step).line;
const numbers = new Map(); // for each object that is ever in two places

// An object that is in two places gets the same number in both.
function drawValue({ parts, callers }, step) {
  const everything = variablesOf(step).flatMap((each) => each.parts);
  return parts.flatMap((part, place) => {
    if (typeof part === "string") return [part];
    const isShared = everything.indexOf(part) !== everything.lastIndexOf(part);
    if (isShared && !numbers.has(part)) numbers.set(part, numbers.size + 1);
    const words = [callers.includes(part) && (isShared || place === 0) && "caller's", isShared && `#${numbers.get(part)}`];
    const label = words.filter(Boolean).join(" ");
    const tag = html("span", callers.includes(part) ? "tag callers" : "tag");
    tag.dataset.label = label;
    return label ? [tag] : [];
  });
}

function drawFrame(step, frame) {
  const row = (name, mark, ...value) => [html("dt", mark, name), html("dd", "", html("span", `cell ${mark}`, ...value))];
  const rows = frame.variables.flatMap((variable) => {
    const mark = step.marked.includes(`${frame.run} ${variable.name}`) ? "changed" : "";
    return row(variable.name, mark, ...drawValue(variable, step));
  });
  if (step.kind === "item" && frame === innermost(step)) rows.push(...row(soFar(step)[0], "changed", soFar(step)[1]));
  const title = html("h3", "", frame.line ? `${frame.function}, line ${frame.line}` : frame.function);
  return html("div", "frame", title, html("dl", "rows", ...rows));
}

// If there are several heaps, one that is out of order is the one to see.
function drawTheirHeap(step) {
  const heap = brokenHeap(step) ?? step.heaps.at(-1);
  const variable = variablesOf(step).findLast((each) => each.parts[0] === heap?.list);
  const isBroken = heap?.too_small.length > 0;
  let note = heap ? `${heap.size} in the list.` : "There is no heap here.";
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
  const step = steps[number < end ? number : loop || isRaised ? target.step : end - 1];
  const { file } = innermost(step);
  history.replaceState({ page: data.digest, number }, "");
  tell(number, step);
  byId("outcome-panel").hidden = number < end;
  byId("call-panel").hidden = number === end;
  byId("file").textContent = file;
  const lines = (data.sources[file] ?? []).map((text, index) => [index + 1, text]);
  const current = drawListing(byId("source"), lines, lineOf(step));
  const hidden = step.depth - step.stack.length;
  byId("stack").replaceChildren(
    hidden > 0 ? html("p", "nothing", `${hidden} earlier calls are not shown.`) : "",
    ...step.stack.map((frame) => drawFrame(step, frame)),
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
byId("to-wrong").hidden = !target;
byId("to-wrong").textContent = target?.label ?? "";
// The browser keeps history.state when the page is loaded again, perhaps with other code in it.
const go = controls(end + 1, show, { start: history.state?.page === data.digest ? history.state.number : 0 });
if (target) {
  byId("to-wrong").onclick = () => go(target.step);
  byId("keys").append(" ", html("kbd", "", "W"), ` goes to: ${target.label.toLowerCase()}.`);
  addEventListener("keydown", (event) => {
    if (isOurKey(event) && event.key.toLowerCase() === "w") go(target.step);
  });
}
