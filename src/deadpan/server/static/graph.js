// The dependency graph as arcs over a line of words, with masked words faded.

import { svg } from "./dom.js";

const GAP = 14;
const NARROWEST = 22;
const LONGEST_WORD = 24;
const LEVEL = 17;
const FAINTEST = 0.15;

export function drawGraph(words, arcs) {
  const labels = words.map(({ word }) => clipped(word));
  const { centres, width } = layOut(labels);
  const levels = levelsOf(arcs);
  const base = LEVEL * Math.max(0, ...levels) + 10;
  const opacities = words.map(({ mask }) => FAINTEST + (1 - FAINTEST) * (mask ?? 1));

  const drawnArcs = arcs.map(([head, dependent], index) => {
    const to = centres[dependent];
    const from = centres[head] + 5 * Math.sign(dependent - head);
    const top = base - (LEVEL * levels[index] + 4) * (4 / 3);
    return svg("g", { opacity: Math.min(opacities[head], opacities[dependent]) },
      svg("path.arc", { d: `M${from} ${base}C${from} ${top} ${to} ${top} ${to} ${base - 4}` }),
      svg("path.tip", { d: `M${to} ${base + 2}l-3.2 -7h6.4z` }));
  });
  const drawnWords = words.flatMap(({ start, mask }, index) => [
    svg(start === null ? "text.word.added" : "text.word",
      { x: centres[index], y: base + 20, opacity: opacities[index] }, labels[index]),
    svg("text.mask", { x: centres[index], y: base + 38 }, mask?.toFixed(2)),
  ]);
  const spoken = arcs.map(([head, dependent]) => `${labels[head]} to ${labels[dependent]}`);
  const size = { width, "--width": width, viewBox: `0 0 ${width} ${base + 44}` };
  const name = { role: "img", "aria-label": `Arcs: ${spoken.join("; ")}` };
  return svg("svg.arcs", { ...size, ...name }, drawnArcs, drawnWords);
}

function clipped(word) {
  const characters = Array.from(word);
  return characters.length > LONGEST_WORD ? `${characters.slice(0, LONGEST_WORD).join("")}…` : word;
}

function layOut(labels) {
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = `16px ${getComputedStyle(document.body).getPropertyValue("--serif")}`;
  let width = 0;
  const centres = labels.map((label) => {
    const room = Math.max(NARROWEST, ruler.measureText(label).width) + GAP;
    width += room;
    return width - room / 2;
  });
  return { centres, width };
}

/** Each arc rises one level above the highest that it spans. */
function levelsOf(arcs) {
  const spans = arcs.map((ends) => ({ left: Math.min(...ends), right: Math.max(...ends), level: 0 }));
  for (const span of spans.toSorted((a, b) => a.right - a.left - (b.right - b.left))) {
    const inside = spans.filter(({ left, right }) => left >= span.left && right <= span.right);
    span.level = 1 + Math.max(...inside.map(({ level }) => level));
  }
  return spans.map(({ level }) => level);
}
