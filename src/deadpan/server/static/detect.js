// The Detect panel: a verdict that follows the typing.

import { byId, empty, ending, html, onExample, opening, percent, show, tone } from "./dom.js";
import { drawGraph } from "./graph.js";
import { latestOnly, post, wait } from "./service.js";

const PAUSE_MS = 150;
const STALE_MS = 1500;
const PATIENCE_MS = 10_000; // and a millisecond for each character
const AROUND_PASSAGE = 160;

const input = byId("detect-text");
const context = byId("detect-context");
const area = byId("detect-result");
const run = latestOnly(area);
let graphOpen = false;

function update(pause) {
  run(async (signal) => {
    const text = input.value.toWellFormed();
    if (!text.trim()) return show(area, empty("The verdict appears here as you type."));
    area.ariaBusy = "true";
    setTimeout(() => signal.aborted || dropStale(), STALE_MS);
    await wait(pause, signal);
    const body = { text, context: context.value.trim().toWellFormed() || null };
    const verdict = await post("page/detect", body, { signal, patience: PATIENCE_MS + text.length });
    if (verdict.error) throw new Error(verdict.error);
    const foreign = verdict.warnings.includes("not_english");
    const warning = "This does not look like English, so the verdict is unreliable.";
    show(area, foreign && html("p.notice", {}, warning), card(verdict));
    byId("detect-status").textContent = verdict.explanation;
  });
}

/** A verdict that is slow to come does not leave the last text's in its place. */
function dropStale() {
  if (area.ariaBusy === "true" && !area.querySelector(".problem")) area.replaceChildren(empty("Waiting for the verdict…"));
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
  let at = words[0]?.start ?? 0;
  const nodes = [ending(slice(0, at), AROUND_PASSAGE)];
  for (const { start, end, weight } of words) {
    const belief = weight > 0 ? probability : 1 - probability;
    const strength = (Math.abs(weight) / strongest) * Math.min(1, 0.3 + belief);
    const attributes = { "--strength": strength, title: `weight ${weight}` };
    nodes.push(slice(at, start));
    nodes.push(html(`mark.${tone(weight > 0)}`, attributes, slice(Math.max(at, start), end)));
    at = Math.max(at, end);
  }
  return [...nodes, opening(slice(at), AROUND_PASSAGE)];
}

function graph({ text, sentence, evidence, graph: arcs }) {
  const ontoggle = ({ target }) => (graphOpen = target.open);
  const partial = /\p{L}/u.test(text.replace(sentence, ""));
  return html("details", { id: "graph", open: graphOpen, ontoggle },
    html("summary", {}, partial ? "Dependency graph of the passage that decided" : "Dependency graph"),
    html("div.scroll", { tabindex: 0 }, drawGraph(evidence, arcs)),
    html("p.quiet", {},
      partial && "This is one passage of the text, not all of it. ",
      "Arcs run from a word to those that depend on it. Each number is how much of the word the " +
      "model kept: the lower it is, the fainter the word. Inferred words are in italics. " +
      "A long graph scrolls sideways."));
}

for (const box of [input, context]) box.addEventListener("input", () => update(PAUSE_MS));
onExample(byId("detect"), (text) => {
  [input.value, context.value] = [text, ""];
  update(0);
});
// After Back, the browser puts the old text in its box, some time after this script has run.
addEventListener("pageshow", () => setTimeout(() => {
  context.parentElement.open ||= Boolean(context.value);
  update(0);
}));
update(0);
