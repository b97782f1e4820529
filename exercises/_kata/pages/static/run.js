// Show one step of a scheduler's run. frames.py has decided all that is in it.

const cell = (text, className = "") => html("span", `cell ${className}`, text);
const nothing = (tag, list) => html(tag, "nothing", list ? "empty" : "not made yet");

const smallScreen = matchMedia("(max-width: 800px), (max-height: 503px)"); // as in page.css

// A question needs all of its graph in sight. On a small screen, the notes give up their room for that.
function showGraph(scene, frame, asking) {
  byId("graph").classList.toggle("whole", smallScreen.matches ? asking : "question" in scene);
  const nodes = scene.tasks.map(({ id, priority }, index) => {
    const { state, note, active } = frame.tasks[index];
    const label = `${id} (${priority})`;
    if (asking && smallScreen.matches) {
      if (state === "selected") return { label: `${label}✓`, className: state };
      return { label, className: state === "popped" ? state : "" };
    }
    if (asking && (state === "ready" || state === "waiting")) return { label, note: "" };
    return { label, note, className: active && !asking ? `${state} active` : state };
  });
  const arrows = frame.arrows.map((state) => (asking && state === "active" ? "used" : state));
  drawGraph(byId("graph"), scene.layout, nodes, arrows);
}

// The list keeps the height that it needs when it is fullest, so the tree above it keeps its size.
function showList(scene, frame, labels, nodes) {
  const list = byId("list");
  const item = ({ label, className }, index) => html("li", "", html("small", "", `[${index}]`), cell(label, className));
  const length = (heap) => heap.reduce((sum, { task }) => sum + `[0] ${labels[task]}`.length, 0);
  const fullest = scene.frames.map((each) => each.heap ?? []).reduce((one, other) => (length(other) > length(one) ? other : one));
  const isCut = () => list.scrollHeight > list.clientHeight + 1;
  list.style.minHeight = "";
  list.replaceChildren(...fullest.map(({ task }, index) => item({ label: labels[task] }, index)));
  list.style.minHeight = `${list.offsetHeight}px`;
  const needsNote = isCut();
  list.replaceChildren(...(nodes.length ? nodes.map(item) : [nothing("li", frame.heap)]));
  byId("list-note").hidden = !needsNote && !isCut();
  byId("list-note").textContent = isCut() ? `Scroll the list to see all of it: it ends at [${nodes.length - 1}].` : "";
}

function showHeap(scene, frame) {
  const isHeap = frame.heap && frame.kind !== "COLLECT";
  byId("heap-title").textContent = isHeap ? "ready: the heap" : "ready: not a heap yet";
  const labels = scene.tasks.map(({ id, priority }) => `(${priority}, ${id})`);
  const nodes = (frame.heap ?? []).map(({ task, state, named }) =>
    ({ label: labels[task], className: named ? `${state} named` : state }));
  const top = scrollY; // measuring the list can shorten the page for a moment
  showList(scene, frame, labels, nodes);
  scrollTo(0, top);
  const most = Math.max(...scene.frames.map((each) => each.heap?.length ?? 0));
  byId("run").classList.toggle("big-heap", most > 7 || byId("list").offsetHeight > byId("heap-title").offsetHeight * 4);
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
    case "COLLECT": case "HEAPIFY": return reveal(byId("list"), all("#graph .ready")[0], all("#tree .task")[0]);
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
