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
export const problem = (message) => html("p.notice.problem", { role: "alert" }, message);
export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
export const tone = (sarcastic) => (sarcastic ? "sarcastic" : "sincere");

export function onExample(panel, use) {
  for (const button of panel.querySelectorAll(".examples button")) {
    button.addEventListener("click", () => use(button.textContent));
  }
}
