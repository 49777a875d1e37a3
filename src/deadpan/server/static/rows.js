// The scored rows, most probable first. The service filters them, and sends a page at a time.

import { byId, counted, empty, html, number, percent, show, tone } from "./dom.js";
import { ask, held, isScored, on, threshold } from "./held.js";
import { latestOnly, settings, wait } from "./service.js";

const PAUSE_MS = 120;

const filters = byId("filters");
const area = byId("rows");
const run = latestOnly(area);
const runThemes = latestOnly(byId("themes-problem"));
let start = 0;

function list(from) {
  start = from;
  run(async (signal) => {
    area.ariaBusy = "true";
    await wait(PAUSE_MS, signal);
    const selection = { ...Object.fromEntries(new FormData(filters)), threshold: threshold(), start };
    const { count, rows } = await ask("rows", selection, { signal });
    show(area, count ? html("ol.rows", {}, rows.map(item)) : empty("No row matches."));
    byId("pager").hidden = !count;
    byId("rows-shown").textContent = `${number(start + 1)} to ${number(start + rows.length)} of ${counted(count, "row")}`;
    byId("previous").disabled = start === 0;
    byId("next").disabled = start + rows.length >= count;
  });
}

function item({ row, pieces, sarcastic, probability, explanation, sentiment, theme, error }) {
  const facts = [`Row ${number(row)}`, sentiment && `${sentiment} as meant`, theme && `theme: ${theme}`];
  return html(`li.${error ? "skipped" : tone(sarcastic)}`, {},
    html("b", {}, error ? "—" : percent(probability)),
    html("div", {},
      html("p.message", {}, pieces.map(([text, kind]) => (kind ? html(`mark.${kind}`, {}, text) : text))),
      html("p.reason", {}, error ?? explanation),
      html("p.facts", {}, facts.filter(Boolean).join(" · "))));
}

function offerThemes(heading, themes = []) {
  filters.theme.disabled = !themes.length;
  show(filters.theme,
    html("option", { value: "" }, heading),
    themes.map(([name, count]) => html("option", { value: name }, `${name} (${number(count)})`)));
}

function seekThemes() {
  offerThemes(isScored() ? "Finding themes…" : "Theme");
  runThemes(async (signal) => {
    if (!isScored()) return;
    const themes = await ask("themes", {}, { signal });
    offerThemes(themes.length ? "Theme" : "No themes", themes);
    if (themes.length) list(start);
  });
}

async function turnPage(by) {
  list(Math.max(0, start + by * (await settings).rowsShown));
  if (filters.getBoundingClientRect().top < 0) filters.scrollIntoView();
}

on("file", () => {
  filters.reset();
  show(area);
  show(byId("rows-shown"));
  byId("pager").hidden = true;
  seekThemes();
  if (held.file?.scoring) list(0);
  else run();
});
on("rows", () => {
  // While rows arrive, a list that is on its way is not given up for a newer one.
  if (isScored() || !run.busy) list(start);
  if (isScored()) seekThemes();
});
on("threshold", () => list(0));
filters.addEventListener("input", () => list(0));
filters.addEventListener("submit", (event) => event.preventDefault());
byId("previous").addEventListener("click", () => turnPage(-1));
byId("next").addEventListener("click", () => turnPage(1));
