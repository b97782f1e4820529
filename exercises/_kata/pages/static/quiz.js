// The drill. Each choice arrives with its verdict and its reason, so this only keeps the score.

class Quiz {
  // show(scene, step, asking) puts a step on the page.
  constructor(data, show) {
    this.scenes = data.scenes;
    this.show = show;
    this.score = 0;
    this.broken = new Map(); // for each rule, the numbers of the questions that broke it
    byId("again").textContent = data.again;
    byId("quiz").hidden = byId("quiz-keys").hidden = false;
    byId("check").onclick = () => this.check();
    byId("continue").onclick = () => this.ask(this.number + 1);
    this.ask(1);
  }

  ask(number) {
    if (number > this.scenes.length) return this.finish();
    this.number = number;
    this.scene = this.scenes[number - 1];
    this.chosen = new Set();
    const { prompt, many, choices, askedAt } = this.scene.question;
    this.buttons = choices.map((choice, index) => {
      const button = html("button", "", html("kbd", "", index + 1), this.scene.tasks[choice.task].id);
      button.setAttribute("aria-pressed", false);
      button.onclick = () => this.choose(choice, button);
      return button;
    });
    byId("progress").textContent = `Question ${number} of ${this.scenes.length}`;
    byId("prompt").textContent = prompt;
    byId("choices").replaceChildren(...this.buttons);
    byId("feedback").replaceChildren();
    byId("check").hidden = !many;
    byId("continue").hidden = true;
    this.show(this.scene, askedAt, true);
    byId("prompt").focus();
  }

  choose(choice, button) {
    if (!this.chosen.delete(choice)) this.chosen.add(choice);
    button.setAttribute("aria-pressed", this.chosen.has(choice));
    if (!this.scene.question.many) this.check();
  }

  check() {
    const { many, choices, answeredAt } = this.scene.question;
    const mistakes = choices.filter((choice) => (this.chosen.has(choice) ? !choice.right : many && choice.right));
    choices.forEach((choice, index) => {
      const button = this.buttons[index];
      button.disabled = true;
      if (choice.right || this.chosen.has(choice)) {
        button.className = choice.right ? "right" : "wrong";
        button.append(choice.right ? " ✓" : " ✗");
      }
    });
    const isRight = mistakes.length === 0;
    if (isRight) this.score += 1;
    const lines = [isRight ? html("p", "right", "✓ Right.") : html("p", "wrong", "✗ Not quite.")];
    for (const rule of new Set(mistakes.map((choice) => choice.rule))) {
      const reasons = mistakes.filter((choice) => choice.rule === rule).map((choice) => choice.reason);
      lines.push(html("p", "", reasons.join(" "), " ", html("b", "rule", `Rule: ${rule}`)));
      this.broken.set(rule, [...(this.broken.get(rule) ?? []), this.number]);
    }
    byId("feedback").replaceChildren(...lines);
    byId("check").hidden = true;
    byId("continue").hidden = false;
    this.show(this.scene, answeredAt, false);
    byId("continue").focus();
  }

  finish() {
    for (const id of ["quiz", "run", "controls"]) byId(id).hidden = true;
    byId("summary").hidden = false;
    byId("score").textContent = `${this.score} of ${this.scenes.length} right`;
    byId("advice").textContent = this.broken.size ? "Rules to revisit:" : "No rules to revisit. Well done!";
    for (const [rule, numbers] of this.broken) {
      const where = `${numbers.length > 1 ? "questions" : "question"} ${numbers.join(", ")}`;
      byId("revisit").append(html("li", "", rule, " ", html("small", "", where)));
    }
    byId("score").focus();
  }

  // Returns whether the key was one of the quiz's.
  press(event) {
    if (byId("quiz").hidden) return false;
    if (/^[1-9]$/.test(event.key)) {
      this.buttons[event.key - 1]?.click();
      if (!byId("check").hidden) byId("check").focus();
      return true;
    }
    if (event.key !== "Enter") return false;
    if (event.repeat) return true; // a key that is held down must not skip the feedback
    // Among several choices, Space ticks one and Enter checks. Elsewhere Enter presses the button.
    const isTickBox = this.scene.question.many && this.buttons.includes(event.target);
    if (event.target.matches("button") && !isTickBox) return false;
    [byId("check"), byId("continue")].find((button) => !button.hidden)?.click();
    return true;
  }
}
