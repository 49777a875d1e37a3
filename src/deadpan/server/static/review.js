// The review: label a sample by key, see the true rate, and teach the model.

import { storedAnswers } from "./answers.js";
import { byId, confirmed, figure, html, number, percent, problem, show } from "./dom.js";
import { ask, change, download, held, isScored, on, threshold } from "./held.js";
import { latestOnly, settings, wait } from "./service.js";

const panel = byId("review");
const run = latestOnly(byId("review-problem"));
const runAction = latestOnly(byId("teach-status"));
let answers = [];
let upcoming = []; // a few rows ahead, so that the next is there as soon as a key is pressed
let loading = true;
let goal = 0;

const asked = () => answers.length < goal && upcoming.find(({ row }) => !answers.some((each) => each.row === row));

function refresh() {
  run(async (signal) => {
    if (!isScored()) return;
    await wait(30, signal);
    const { usualLabels, mostLabels } = await settings;
    const stored = await storedAnswers();
    const review = await ask("review", { answers: stored, threshold: threshold() }, { signal });
    [answers, upcoming, loading] = [stored, review.upcoming, false];
    goal = Math.max(goal, usualLabels * Math.max(1, Math.ceil(answers.length / usualLabels)));
    goal = Math.min(goal, mostLabels, upcoming[0]?.file_rows ?? answers.length);
    byId("more").hidden = !upcoming.length || goal >= mostLabels;
    byId("other-model").hidden = !review.other_model;
    drawQuestion();
    drawFigures(review);
  });
}

function drawQuestion() {
  const question = asked();
  const finished = !loading && answers.length >= goal;
  const count = (kind) => number(answers.filter(({ sarcastic }) => sarcastic === kind).length);
  Object.assign(byId("review-progress"), { max: goal || 1, value: answers.length });
  byId("review-count").textContent = `${number(answers.length)} of ${number(goal)} labelled`;
  byId("review-tally").textContent = `${count(true)} sarcastic, ${count(false)} sincere, ${count(null)} skipped`;
  byId("asking").hidden = finished;
  byId("reviewed").hidden = !finished;
  const text = question ? question.text : "…";
  if (byId("question").textContent !== text) Object.assign(byId("question"), { textContent: text, scrollTop: 0 });
  for (const id of ["undo", "teach", "save-labels", "forget-labels"]) byId(id).disabled = !answers.length;
}

function drawFigures({ rate, precision, recall }) {
  const estimate = (kind, name, [value, low, high], digits) => value === null
    ? figure("skipped", name, "—", "too few labels")
    : figure(kind, name, percent(value, digits), `${percent(low, digits)} to ${percent(high, digits)}`);
  show(byId("estimates"),
    estimate("sarcastic", "True rate", rate, 1),
    estimate("plain", "Precision", precision),
    estimate("plain", "Recall", recall));
}

/** The page moves on at once, and the same edit is made to what the browser has stored. */
function edit(how) {
  answers = how(answers);
  drawQuestion();
  storedAnswers(how).catch(({ message }) => show(byId("teach-status"), problem(message)));
  refresh();
}

function answer(sarcastic) {
  if (!asked()) return;
  const { text, ...label } = asked();
  edit((all) => [...all.filter(({ row }) => row !== label.row), { ...label, sarcastic }]);
}

function undo() {
  const last = answers.at(-1);
  if (!last) return;
  [goal, upcoming, loading] = [Math.max(goal, answers.length), [], true];
  edit((all) => all.filter(({ row }) => row !== last.row));
}

async function teach(signal) {
  byId("review-body").inert = true;
  show(byId("teach-status"), html("p.notice", { role: "status" }, "Teaching. This takes up to a minute…"));
  byId("teach-status").ariaBusy = "true";
  change("threshold", { slid: null }); // a taught model has its own
  try {
    change("file", { file: await ask("teach", { answers: await storedAnswers() }, { signal }) });
  } finally {
    byId("review-body").inert = false;
  }
}

function drawPanel() {
  const { lesson, taught } = held.file?.scoring ?? {};
  byId("review-body").hidden = !isScored();
  byId("review-waits").hidden = isScored();
  byId("lesson").hidden = !lesson;
  byId("lesson").textContent = lesson;
  byId("optimistic").hidden = !taught;
  refresh();
}

on("file", () => {
  [answers, upcoming, loading, goal] = [[], [], true, 0];
  runAction();
  show(byId("teach-status"));
  show(byId("estimates"));
  drawQuestion();
  drawPanel();
});
on("rows", drawPanel);
on("threshold", refresh);

const KEYS = { y: () => answer(true), n: () => answer(false), s: () => answer(null), u: undo };
for (const [key, act] of Object.entries(KEYS)) {
  panel.querySelector(`[aria-keyshortcuts=${key}]`).addEventListener("click", act);
}
addEventListener("keydown", (event) => {
  const elsewhere = event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]");
  const body = byId("review-body");
  if (!elsewhere && !event.repeat && body.checkVisibility() && !body.inert) KEYS[event.key.toLowerCase()]?.();
});
byId("more").addEventListener("click", async () => {
  goal += (await settings).usualLabels;
  refresh();
});
byId("teach").addEventListener("click", () => runAction(teach));
byId("save-labels").addEventListener("click", () =>
  runAction(async (signal) => download("labels", { answers: await storedAnswers() }, "-labels.csv", signal)));
byId("forget-labels").addEventListener("click", async () => {
  if (!(await confirmed("Forget your labels for this file?", "This cannot be undone.", "Forget them"))) return;
  [upcoming, loading, goal] = [[], true, 0];
  edit(() => []);
});
