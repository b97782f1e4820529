// Move through the frames with the buttons, the slider and the keys.

const data = JSON.parse(byId("data").textContent);
let current;

function show(scene, wanted, asking) {
  const last = scene.frames.length - 1;
  const step = Math.max(0, Math.min(wanted, last));
  current = { scene, step, asking };
  document.body.classList.toggle("asking", asking);
  byId("position").textContent = `Step ${step + 1} of ${last + 1}`;
  byId("slider").max = last;
  byId("slider").value = step;
  byId("back").disabled = step === 0;
  byId("forward").disabled = step === last;
  drawFrame(scene, scene.frames[step], asking);
}

function go(step) {
  if (!current.asking) show(current.scene, step, false);
}

// The step that a key leads to, or undefined for any other key.
function stepFor(event) {
  const { scene: { frames }, step } = current;
  const endsRound = (index) => frames[index].stage !== frames[index + 1]?.stage;
  const stops = [...frames.keys()].filter((index) => !event.shiftKey || endsRound(index));
  switch (event.key) {
    case "ArrowRight": return stops.find((index) => index > step) ?? step;
    case "ArrowLeft": return stops.findLast((index) => index < step) ?? 0;
    case "Home": return 0;
    case "End": return frames.length - 1;
  }
}

const theme = document.documentElement.classList;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
theme.toggle("dark", prefersDark.matches);
prefersDark.onchange = () => theme.toggle("dark", prefersDark.matches);

document.title = byId("title").textContent = data.title;
byId("theme").onclick = () => theme.toggle("dark");
byId("back").onclick = () => go(current.step - 1);
byId("forward").onclick = () => go(current.step + 1);
byId("slider").oninput = (event) => go(Number(event.target.value));
addEventListener("resize", () => show(current.scene, current.step, current.asking));

const quiz = data.scenes[0].question ? new Quiz(data, show) : null;
if (!quiz) show(data.scenes[0], 0, false);

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.altKey || event.metaKey) return; // those belong to the browser
  const step = stepFor(event);
  if (step !== undefined) go(step);
  else if (event.key.toLowerCase() === "t") theme.toggle("dark");
  else if (!quiz?.press(event)) return;
  event.preventDefault();
});
