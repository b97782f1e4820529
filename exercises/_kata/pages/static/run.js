// Show one step of a scheduler's run. frames.py has decided all that is in it.

const cell = (text, className = "") => html("span", `cell ${className}`, text);
const nothing = (tag, list) => html(tag, "nothing", list ? "empty" : "not made yet");

function showGraph(scene, frame, asking) {
  const nodes = scene.tasks.map(({ id, priority }, index) => {
    const { state, note, active } = frame.tasks[index];
    const label = `${id} (${priority})`;
    if (asking && (state === "ready" || state === "waiting")) return { label, note: "" };
    return { label, note, className: active && !asking ? `${state} active` : state };
  });
  const arrows = frame.arrows.map((state) => (asking && state === "active" ? "used" : state));
  drawGraph(byId("graph"), scene.layout, nodes, arrows);
}

function showHeap(scene, frame) {
  const isHeap = frame.heap && frame.kind !== "COLLECT";
  byId("heap-title").textContent = isHeap ? "ready: the heap" : "ready: not a heap yet";
  const labels = scene.tasks.map(({ id, priority }) => `(${priority}, ${id})`);
  const nodes = (frame.heap ?? []).map(({ task, state, named }) =>
    ({ label: labels[task], className: named ? `${state} named` : state }));
  const items = nodes.map(({ label, className }, index) =>
    html("li", "", html("small", "", `[${index}]`), cell(label, className)));
  byId("list").replaceChildren(...(items.length ? items : [nothing("li", frame.heap)]));
  const most = Math.max(...scene.frames.map((each) => each.heap?.length ?? 0));
  byId("run").classList.toggle("big-heap", most > 7);
  drawHeap(byId("tree"), nodes, nodes.length ? { most, labels } : {});
}

function showStructures(scene, frame) {
  function row(name, texts, changedBy, isNew = () => false) {
    const changed = changedBy.includes(frame.kind);
    const cells = (texts ?? []).map((text, at) => cell(text, changed && isNew(at) ? "changed" : ""));
    const values = html("dd", name, ...(cells.length ? cells : [nothing("span", texts)]));
    return [html("dt", changed ? "changed" : "", name), values];
  }
  byId("run").classList.toggle("ended", frame.kind === "RETURN" || frame.kind === "RAISE");
  byId("run").classList.toggle("no-list", frame.heap === null);
  const order = frame.order?.map((task) => scene.tasks[task].id);
  const remaining = frame.remaining?.map((count, task) => `${scene.tasks[task].id}=${count}`);
  byId("order").replaceChildren(...row("order", order, ["START", "APPEND"], (at) => at === order.length - 1));
  byId("structures").replaceChildren(
    ...row("remaining", remaining, ["COUNT", "LOWER"], (task) => frame.tasks[task].active),
    ...row("dependents", remaining && scene.fixed.dependents, ["COUNT"]),
    ...row("by_id", scene.fixed.by_id, ["PARSE"]),
  );
}

// Bring into sight what the sentence names. It comes last, because on a phone not all may fit.
function revealStep(frame) {
  const newest = all("#order .cell").at(-1);
  const top = scrollY;
  byId("structures").scrollTop = 0;
  reveal(newest, ...all("#steps .current, #structures .cell.changed, #list .named"));
  scrollTo(0, top); // those move only their own panels
  const active = all("#graph .active");
  switch (frame.kind) {
    case "PARSE": case "COUNT": case "START": return reveal(...all("dt.changed + dd > :first-child, dt.changed").reverse());
    case "COLLECT": case "HEAPIFY": return reveal(all("#graph .ready")[0], all("#tree .task")[0]);
    case "APPEND": case "LOWER": return reveal(newest, all("#graph .task")[frame.order.at(-1)], ...active);
    case "RETURN": return reveal(byId("order"));
    default: return reveal(...active, ...all("#tree .named"));
  }
}

// While the drill is `asking`, nothing may give the answer away.
function showFrame(scene, frame, asking) {
  byId("stage").textContent = frame.stage;
  byId("why").textContent = asking ? "Answer the question. Then you can step through this run." : frame.why;
  byId("steps-title").textContent = scene.isCode ? "scheduler.py" : "The steps";
  byId("steps").classList.toggle("words", !scene.isCode);
  drawListing(byId("steps"), Object.entries(scene.listing), asking ? null : scene.lines[scene.frames.indexOf(frame)]);
  showStructures(scene, frame);
  showGraph(scene, frame, asking); // the pictures come last, because they take the room that is left
  if (asking) return;
  showHeap(scene, frame);
  revealStep(frame);
}

function stepThrough(scene, start) {
  const { frames } = scene;
  const stops = [...frames.keys()].filter((step) => frames[step].stage !== frames[step + 1]?.stage);
  controls(frames.length, (step) => showFrame(scene, frames[step], false), { start, stops });
}

byId("keys").append(" ", html("kbd", "", "Shift"), " with an arrow: one round.");
