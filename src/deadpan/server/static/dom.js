// Building elements. A string always becomes a text node, so no text is ever read as markup.

export const byId = (id) => document.getElementById(id);

/** `html("p.quiet", {id: "x", "--share": 0.5, onclick}, "text", child)`. Falsy children are left out. */
export const html = (...parts) => build("http://www.w3.org/1999/xhtml", ...parts);
export const svg = (...parts) => build("http://www.w3.org/2000/svg", ...parts);

function build(namespace, selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElementNS(namespace, tag);
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

/** Replace what a result area holds, and end its loading state. */
export function show(area, ...nodes) {
  area.replaceChildren(...nodes.flat().filter(Boolean));
  area.ariaBusy = "false";
}

export const empty = (message) => html("p.empty", {}, message);
export const problem = (message, button) => html("p.notice.problem", { role: "alert" }, message, button);
export const figure = (kind, name, value, detail) =>
  html(`div.${kind}`, {}, html("dt", {}, name), html("dd", {}, html("b", {}, value), html("small", {}, detail)));
export const number = (value) => value.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
export const tone = (sarcastic) => (sarcastic ? "sarcastic" : "sincere");

export function onExample(panel, use) {
  for (const button of panel.querySelectorAll(".examples button")) {
    button.addEventListener("click", () => use(button.textContent));
  }
}

/** Makes a list of tabs work, and gives a function that opens the panel with a given id. */
export function tabs(list, onChoice) {
  const all = [...list.children];
  const panelOf = (tab) => tab.getAttribute("aria-controls");

  function open(id) {
    const chosen = all.find((tab) => panelOf(tab) === id) ?? all[0];
    for (const tab of all) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      byId(panelOf(tab)).hidden = tab !== chosen;
    }
  }

  function choose(tab) {
    open(panelOf(tab));
    tab.focus();
    onChoice(panelOf(tab));
  }

  all.forEach((tab, index) => {
    tab.addEventListener("click", () => choose(tab));
    tab.addEventListener("keydown", ({ key }) => {
      const next = { ArrowRight: (index + 1) % all.length, ArrowLeft: index - 1, Home: 0, End: -1 };
      if (key in next) choose(all.at(next[key]));
    });
  });
  return open;
}

/** Asks before something is thrown away. */
export function confirmed(question, consequence, action) {
  const dialog = byId("confirm");
  byId("confirm-title").textContent = question;
  byId("confirm-hint").textContent = consequence;
  byId("confirm-yes").textContent = action;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

/** The first words of a text, or its last, up to `most` characters. Only an overlong word is cut. */
export const opening = (text, most) =>
  text.length <= most ? text : `${text.slice(0, most + 1).replace(/\s+\S{0,40}$/, "").toWellFormed()}…`;
export const ending = (text, most) =>
  text.length <= most ? text : `…${text.slice(-most - 1).replace(/^\S{0,40}\s+/, "").toWellFormed()}`;
