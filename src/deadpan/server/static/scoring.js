// Scoring a column step by step, and the counts and histogram that follow the threshold slider.

import { byId, figure, html, number, percent, show, tabs } from "./dom.js";
import { ask, change, held, isScored, on, threshold } from "./held.js";
import { latestOnly, wait } from "./service.js";

const FIRST_STEP = 10;
const LARGEST_STEP = 1000;
const STEP_MS = 1000;
const PATIENCE_MS = 60_000;
const LOWEST_THRESHOLD = 0.01;

const slider = byId("threshold");
const pause = byId("pause");
const runSteps = latestOnly(byId("scoring-problem"));
const runTally = latestOnly(byId("tally-problem"));
const openView = tabs(byId("views"), (id) => {
  sessionStorage.setItem("view", id);
  if (id === "review") byId("keys").scrollIntoView({ block: "nearest" });
});
let paused = false;

/** The service knows how far it has come, so this goes on from there after any interruption. */
async function score(signal) {
  for (let count = FIRST_STEP, rows = 0, ms = 0; !isScored(); ) {
    const [began, before] = [performance.now(), held.file.scoring.done];
    const scoring = await ask("step", { count }, { signal, patience: PATIENCE_MS });
    rows += Math.min(count, Math.max(1, scoring.done - before));
    ms += performance.now() - began;
    count = Math.min(LARGEST_STEP, Math.ceil((STEP_MS * rows) / ms));
    show(byId("scoring-problem"));
    change("rows", { file: { ...held.file, scoring } });
    drawProgress(timeLeft(((held.file.table.count - scoring.done) * ms) / rows));
  }
}

function timeLeft(ms) {
  return ms < 90_000 ? `About ${Math.ceil(ms / 1000)} s left.` : `About ${Math.round(ms / 60_000)} min left.`;
}

function drawProgress(outlook) {
  const { scoring: { done }, table: { count } } = held.file;
  byId("scoring").hidden = isScored();
  Object.assign(byId("progress"), { max: count, value: done });
  byId("progress-text").textContent = `Scored ${number(done)} of ${number(count)}. ${outlook}`;
}

function setPaused(value) {
  paused = value;
  pause.textContent = paused ? "Continue" : "Pause";
  drawProgress(paused ? "Paused." : "");
  runSteps(paused ? undefined : score);
}

function drawTally() {
  byId("threshold-value").textContent = percent(threshold());
  runTally(async (signal) => {
    await wait(30, signal);
    const { bars, count } = await ask("bars", { threshold: threshold() }, { signal });
    const [flagged, unflagged] = [0, 1].map((side) => bars.reduce((sum, bar) => sum + bar[side], 0));
    const share = (rows) => rows > 0 && percent(rows / (flagged + unflagged), 1);
    show(byId("counts"),
      figure("sarcastic", "Flagged", number(flagged), share(flagged)),
      figure("sincere", "Unflagged", number(unflagged), share(unflagged)),
      figure("skipped", "No verdict", number(count - flagged - unflagged)));
    // On a square-root scale, since nearly all of a real file falls in the first bar.
    const tallest = Math.max(1, ...bars.map(([above, below]) => above + below));
    show(byId("histogram"), bars.map(([above, below]) => html("div", {
      "--height": Math.sqrt((above + below) / tallest),
      "--flagged": above / (above + below || 1),
      title: `Rows: ${number(above + below)}`,
    })));
  });
}

on("file", () => {
  const scoring = held.file?.scoring;
  byId("tally").hidden = byId("results").hidden = !scoring;
  if (!scoring) {
    byId("scoring").hidden = true;
    sessionStorage.removeItem("view");
    return [runSteps, runTally].forEach((run) => run());
  }
  slider.value = threshold();
  openView(sessionStorage.getItem("view"));
  setPaused(false);
  drawTally();
});
on("rows", () => (isScored() || !runTally.busy) && drawTally());
on("threshold", drawTally);
pause.addEventListener("click", () => setPaused(!paused));
slider.addEventListener("input", () =>
  change("threshold", { slid: Math.max(LOWEST_THRESHOLD, slider.valueAsNumber) }));
