// Fill in the template once for each student. The data holds the questions, and never an answer.

const CORE = {
  parse_tasks: "parse_tasks gives a dict from each id to its Task (task_id, priority, depends_on), in the input's order.",
  build_graph: "build_graph gives two dicts by id: how many tasks each waits for, and the list of those that wait for it, in the input's order.",
};

function html(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

for (const { name, id, questions } of JSON.parse(document.getElementById("data").textContent).papers) {
  const sides = [...document.getElementById("paper").content.cloneNode(true).children];
  document.body.append(...sides);
  const all = (selector) => sides.flatMap((side) => [...side.querySelectorAll(selector)]);
  const write = (selector, text) => all(selector).forEach((element) => { element.textContent = text; });
  const [first, , third, own] = questions;
  write(".who", id ? `${name} (${id})` : name);
  write(".total", `15 minutes. Points: ______ of ${own ? 14 : 10}`);
  write(".round", first.round);
  write(".order", third.order.join(", "));
  all(own ? ".working" : ".own")[0].remove();
  if (own) {
    write(".title", own.file ? `Your own code, from ${own.file}` : "A given function");
    drawListing(all(".listing")[0], own.code.map((text, index) => [index + 1, text]));
    write(".call", `tasks = [\n${own.tasks.map((task) => `  ${task},\n`).join("")}]\n${own.call}`);
    const used = Object.keys(CORE).filter((each) => [own.call, ...own.code].join().includes(`${each}(`));
    write(".core", used.filter((each) => !own.code.join().includes(`def ${each}(`)).map((each) => CORE[each]).join(" "));
    for (const part of ["line", "name", "counted"]) write(`.own .${part}`, own[part]);
  }
  all(".picture").forEach((picture, index) => {
    drawGraph(picture, questions[index].layout, questions[index].labels.map((label) => ({ label })));
  });
}
