// The Detect panel: a verdict that follows the typing.

import { byId, empty, html, onExample, percent, problem, show, tone } from "./dom.js";
import { drawGraph } from "./graph.js";
import { latestOnly, post } from "./service.js";

const PAUSE_MS = 150;
const CONTEXT = 160;

const input = byId("detect-text");
const area = byId("detect-result");
const run = latestOnly((message) => show(area, problem(message)));
let graphOpen = false;

function update(pause) {
  run(async (signal) => {
    const text = input.value;
    if (!text.trim()) return show(area, empty("The verdict appears here as you type."));
    area.ariaBusy = "true";
    await new Promise((resolve) => setTimeout(resolve, pause));
    const verdict = await (await post("page/detect", { text }, signal)).json();
    if (verdict.error) throw new Error(verdict.error);
    const foreign = verdict.warnings.includes("not_english");
    const warning = "This does not look like English, so the verdict is unreliable.";
    show(area, foreign && html("p.notice", {}, warning), card(verdict));
    byId("detect-status").textContent = verdict.explanation;
  });
}

function card(verdict) {
  const { sarcastic, probability, threshold, effect, reaction, sentiment } = verdict;
  const inference = (name, phrase) => html("div", {}, html("dt", {}, name), html("dd", {}, phrase));
  return html("article.card", {},
    html(`div.verdict.${tone(sarcastic)}`, {},
      html("strong", {}, sarcastic ? "Sarcastic" : "Sincere"),
      html("div.gauge", {},
        html("p", {},
          html("span", {}, html("b", {}, percent(probability)), " chance of sarcasm"),
          html("span", {}, `flagged from ${percent(threshold)}`)),
        html("div.track", { "--value": probability, "--threshold": threshold }))),
    html("div.stack", {},
      html("p.shaded", {}, shaded(verdict)),
      html("p.legend", {},
        html("span.sarcastic", {}, "speaks for sarcasm"),
        html("span.sincere", {}, "speaks against it")),
      html("p", {}, verdict.explanation)),
    (sentiment || effect || reaction) && html("dl.inferred", {},
      sentiment && inference("Sentiment", `As meant, it is ${sentiment}`),
      effect && inference("Likely effect", `The writer may ${effect}`),
      reaction && inference("Likely reaction", `The writer feels ${reaction}`)),
    verdict.graph && graph(verdict));
}

/** The passage that decided, with a little of the text around it. Offsets count code points. */
function shaded({ text, evidence, probability }) {
  const characters = Array.from(text);
  const slice = (start, end) => characters.slice(start, end).join("");
  const words = evidence.filter((word) => word.start !== null);
  const strongest = Math.max(...words.map((word) => Math.abs(word.weight))) || 1;
  let at = Math.max(0, (words[0]?.start ?? 0) - CONTEXT);
  const nodes = [at > 0 && "…"];
  for (const { start, end, weight } of words) {
    const belief = weight > 0 ? probability : 1 - probability;
    const strength = (Math.abs(weight) / strongest) * Math.min(1, 0.3 + belief);
    const attributes = { "--strength": strength, title: `weight ${weight}` };
    nodes.push(slice(at, start));
    nodes.push(html(`mark.${tone(weight > 0)}`, attributes, slice(Math.max(at, start), end)));
    at = Math.max(at, end);
  }
  return [...nodes, slice(at, at + CONTEXT), at + CONTEXT < characters.length && "…"];
}

function graph(verdict) {
  const ontoggle = ({ target }) => (graphOpen = target.open);
  return html("details", { id: "graph", open: graphOpen, ontoggle },
    html("summary", {}, "Dependency graph"),
    html("div.scroll", { tabindex: 0 }, drawGraph(verdict.evidence, verdict.graph)),
    html("p.quiet", {},
      "Arcs run from a word to those that depend on it. Each number is how much of the word the " +
      "model kept; the more it masked, the fainter the word. Inferred words are in italics."));
}

input.addEventListener("input", () => update(PAUSE_MS));
onExample(byId("detect"), (text) => {
  input.value = text;
  update(0);
});
update(0);
