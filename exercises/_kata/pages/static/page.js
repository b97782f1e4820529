// What every page has: its data, its colours, and the controls that move through the steps.

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const data = JSON.parse(byId("data").textContent);

// A child that is a string enters as text, never as markup.
function html(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

// Keys with Ctrl, Alt or Meta belong to the browser.
const isOurKey = (event) => !(event.ctrlKey || event.altKey || event.metaKey || event.defaultPrevented);

// Scroll the panels and the page as little as possible, until these elements are in sight.
// If they do not all fit, the later ones win. A missing element is skipped.
function reveal(...elements) {
  const story = byId("story"); // on a phone it stays at the top, and covers what is under it
  const isSticky = story && getComputedStyle(story).position === "sticky";
  document.documentElement.style.scrollPaddingTop = `${isSticky ? story.offsetHeight + 4 : 0}px`;
  for (const element of elements) {
    // Firefox scrolls only to the middle of a group in a picture, so give it the group's outline.
    const target = element?.querySelector(":scope > rect") ?? element;
    target?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

// Make the buttons, the slider and the keys move through `count` steps, and call show(step) for
// each. Shift and an arrow key go to the next of `stops`. A second call replaces the first.
// Returns go(step).
function controls(count, show, { start = 0, stops = [] } = {}) {
  const last = count - 1;
  let step = start;

  function go(wanted) {
    step = Math.max(0, Math.min(wanted, last));
    byId("position").replaceChildren(html("span", "wide", "Step "), `${step + 1} of ${count}`);
    byId("slider").max = last;
    byId("slider").value = step;
    // Not `disabled`, which would take the keyboard's focus away from the button.
    for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", step === 0);
    for (const id of ["forward", "last"]) byId(id).setAttribute("aria-disabled", step === last);
    show(step);
  }

  // The reader did not ask for another step, so the page stays where it is.
  function redraw() {
    const top = scrollY;
    go(step);
    scrollTo(0, top);
  }

  function stepFor({ key, shiftKey }) {
    const jumps = shiftKey && stops.length > 0;
    switch (key) {
      case "ArrowRight": return jumps ? (stops.find((stop) => stop > step) ?? last) : step + 1;
      case "ArrowLeft": return jumps ? (stops.findLast((stop) => stop < step) ?? 0) : step - 1;
      case "Home": return 0;
      case "End": return last;
    }
  }

  byId("first").onclick = () => go(0);
  byId("back").onclick = () => go(step - 1);
  byId("forward").onclick = () => go(step + 1);
  byId("last").onclick = () => go(last);
  byId("slider").oninput = (event) => go(Number(event.target.value));
  window.onresize = redraw;
  window.onkeydown = (event) => {
    const wanted = stepFor(event);
    if (wanted === undefined || !isOurKey(event)) return;
    event.preventDefault();
    go(wanted);
  };
  redraw();
  return go;
}

const theme = document.documentElement.classList;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
theme.toggle("dark", prefersDark.matches);
prefersDark.onchange = () => theme.toggle("dark", prefersDark.matches);
byId("theme").onclick = () => theme.toggle("dark");
addEventListener("keydown", (event) => {
  if (isOurKey(event) && event.key.toLowerCase() === "t") theme.toggle("dark");
});
document.title = byId("title").textContent = data.title;
