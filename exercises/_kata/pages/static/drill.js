// The drill. Each choice arrives with its verdict and its reason, so this only keeps the score.

// `answers` holds the chosen ids of each question that has been checked. The browser keeps
// history.state when the page is loaded again. The commands hold the seed, so they name this drill.
const drillName = data.commands.join();
const fresh = () => ({ drillName, number: 0, answers: [], chosen: [] });
let quiz = history.state?.drillName === drillName ? history.state : fresh();
let typed = ""; // the keys so far of an id such as t12
let clicked = null; // the choice of this question that was clicked last

const question = () => data.scenes[quiz.number].question;
const isAsking = () => quiz.number < data.scenes.length && quiz.answers.length === quiz.number;
const save = () => history.replaceState(quiz, "");

function mistakesIn({ many, choices }, chosen) {
  return choices.filter((choice) => (chosen.includes(choice.task) ? !choice.right : many && choice.right));
}

function choose(task) {
  if (!isAsking()) return;
  typed = "";
  if (!question().many) quiz.chosen = [task];
  else if (quiz.chosen.includes(task)) quiz.chosen = quiz.chosen.filter((each) => each !== task);
  else quiz.chosen.push(task);
  save();
  showChosen();
}

// Every question has a right choice, so an empty answer is always a slip of the hand.
function check() {
  if (!isAsking() || quiz.chosen.length === 0) return;
  quiz.answers.push(quiz.chosen);
  showQuiz();
}

function goOn() {
  if (quiz.answers.length === quiz.number) return;
  quiz.number += 1;
  quiz.chosen = [];
  showQuiz();
  scrollTo(0, 0);
}

function showChosen() {
  for (const button of all("#choices button")) button.setAttribute("aria-pressed", quiz.chosen.includes(button.value));
  byId("check").disabled = !isAsking() || quiz.chosen.length === 0;
}

function choiceButton({ task, right }) {
  const button = html("button", "", task);
  button.value = task;
  button.disabled = !isAsking();
  button.onclick = (event) => {
    // Quick taps on two neighbours count as a double click too, but they are two choices. The second
    // half of a real one, on this button or on the one that brought the question, is no new choice.
    if (event.detail < 2 || (clicked !== null && clicked !== task)) choose(task);
    if (event.detail === 0) return; // a key pressed it
    if (event.detail === 1 || clicked !== null) clicked = task;
    byId("prompt").focus({ preventScroll: true }); // Enter now checks
  };
  if (isAsking()) return button;
  if (quiz.chosen.includes(task)) {
    button.className = right ? "right" : "wrong";
    button.append(right ? " ✓" : " ✗");
  } else if (right) {
    button.className = "missed";
    button.append(" ", html("small", "", "missed"));
  }
  return button;
}

function feedback() {
  const mistakes = mistakesIn(question(), quiz.chosen);
  const lines = [mistakes.length ? html("p", "wrong", "✗ Not quite.") : html("p", "right", "✓ Right.")];
  for (const rule of new Set(mistakes.map((choice) => choice.rule))) {
    const reasons = mistakes.filter((choice) => choice.rule === rule).map((choice) => choice.reason);
    lines.push(html("p", "", reasons.join(" "), " ", html("b", "rule", `Rule: ${rule}`)));
  }
  return lines;
}

function showQuestion() {
  const scene = data.scenes[quiz.number];
  const isLast = quiz.number === data.scenes.length - 1;
  document.body.classList.toggle("asking", isAsking());
  byId("progress").textContent = `Question ${quiz.number + 1} of ${data.scenes.length}`;
  byId("prompt").textContent = question().prompt;
  byId("choices").replaceChildren(...question().choices.map(choiceButton));
  byId("feedback").replaceChildren(...(isAsking() ? [] : feedback()));
  byId("continue").textContent = isLast ? "See your score →" : "Next question →";
  byId("continue").disabled = isAsking();
  showChosen();
  if (isAsking()) controls(1, () => showFrame(scene, scene.frames[question().asked_at], true));
  else stepThrough(scene, question().answered_at);
  // No button gets the focus, so a second Enter presses nothing.
  byId(isAsking() ? "prompt" : "feedback").focus({ preventScroll: true });
  reveal(byId("feedback").firstElementChild); // on a low screen, the verdict can be under the buttons
}

function showSummary() {
  const broken = quiz.answers.map((chosen, number) =>
    mistakesIn(data.scenes[number].question, chosen).map((choice) => choice.rule));
  const score = broken.filter((rules) => rules.length === 0).length;
  byId("score").textContent = `${score} of ${broken.length} right`;
  byId("advice").textContent = score < broken.length ? "Rules to revisit:" : "No rules to revisit. Well done!";
  byId("revisit").replaceChildren(...[...new Set(broken.flat())].map((rule) => {
    const numbers = broken.flatMap((rules, number) => (rules.includes(rule) ? [number + 1] : []));
    const where = `${numbers.length > 1 ? "questions" : "question"} ${numbers.join(", ")}`;
    return html("li", "", rule, " ", html("small", "", where));
  }));
  controls(1, () => {});
  byId("score").focus();
}

function showQuiz() {
  save();
  typed = "";
  clicked = null;
  const isOver = quiz.number === data.scenes.length;
  for (const id of ["run", "controls", "keys"]) byId(id).hidden = isOver;
  byId("summary").hidden = !isOver;
  if (isOver) showSummary();
  else showQuestion();
}

// The key of a choice is its own id, and 12 will do for t12. Returns whether the key was part of one.
function typeId(key) {
  const ids = data.scenes[quiz.number].tasks.map((task) => task.id);
  const spellings = (id) => [id, id.replace(/^t/, "")];
  const begins = (text) => ids.flatMap(spellings).some((spelling) => spelling.startsWith(text));
  typed = [typed + key, key].find(begins) ?? "";
  if (typed === "") return false;
  const task = ids.find((id) => spellings(id).includes(typed));
  if (task === undefined) return true;
  typed = "";
  if (question().choices.some((choice) => choice.task === task)) choose(task);
  byId("prompt").focus({ preventScroll: true }); // Enter now checks, whatever had the focus
  return true;
}

// Returns whether the key was one of the quiz's.
function press({ key, target }) {
  if (key.toLowerCase() === "n") goOn();
  else if (!isAsking()) return false;
  else if (key !== "Enter") return key.length === 1 && typeId(key.toLowerCase());
  else if (target.matches("button")) return false; // Enter presses it, so on a choice it never checks
  else if (typed !== "") typed = ""; // half of an id was typed, so the answer is not finished
  else check();
  return true;
}

document.addEventListener("keydown", (event) => {
  const isHeld = event.repeat && !event.key.startsWith("Arrow") && event.key !== "Tab";
  if (isOurKey(event) && (isHeld || press(event))) event.preventDefault();
});
byId("check").onclick = check;
byId("continue").onclick = goOn;
byId("restart").onclick = (event) => {
  if (event.detail > 1) return;
  quiz = fresh();
  showQuiz();
};
// Here the big button is the quiz's, so the stepper's is plain and has another name.
byId("forward").className = "";
byId("forward").textContent = "Step →";
byId("side").prepend(byId("quiz"));
byId("commands").append(...data.commands.map((text) => html("p", "", text)));
byId("keys").prepend("Type an id to choose it. ", html("kbd", "", "Enter"), " check, ", html("kbd", "", "N"), " next question, ");
showQuiz();
