// The File panel: take a file, and choose how to read it and which column to score.

import "./scoring.js";
import "./rows.js";
import "./review.js";
import "./downloads.js";
import { byId, confirmed, counted, html, problem, show } from "./dom.js";
import { ask, change, held, letGo, on } from "./held.js";
import { call, latestOnly, settings } from "./service.js";

const area = byId("file-status");
const drop = byId("drop");
const column = byId("column");
const options = byId("reading");
const run = latestOnly(area);

/** Shows the description of the file that `describe` fetches. */
function load(message, describe) {
  run(async (signal) => {
    show(area, html("p.notice", { role: "status" }, message));
    area.ariaBusy = "true";
    byId("score").disabled = true;
    const values = await describe(await settings, signal).finally(() => held.file?.table && preview());
    signal.throwIfAborted();
    show(area);
    change("file", values);
  });
}

async function mayDiscard(action) {
  return !held.file?.scoring?.done || confirmed(
    `Discard the results for ${held.file.name}?`,
    "You would have to score it again. Any labels that you gave are kept.",
    action);
}

async function open([file, another]) {
  if (another) return show(area, problem("The page takes one file at a time. To read several as one table, zip them."));
  if (!(await mayDiscard(`Open ${file.name}`))) return;
  load("Reading the file…", async ({ largestFile }, signal) => {
    if (file.size > largestFile) {
      throw new Error(`The file is over ${counted(largestFile, "byte")}. For larger ones, use: deadpan detect -i FILE`);
    }
    const body = await file.arrayBuffer().catch(() => {
      throw new Error(`${file.name} cannot be opened. If it is a folder, zip it first.`);
    });
    letGo();
    options.reset();
    const { blob } = await call(`page/files?name=${encodeURIComponent(file.name)}`, { body, signal });
    const described = JSON.parse(await blob.text());
    return { token: described.token, file: described };
  });
}

function read(reading) {
  load("Reading the file…", async (_, signal) => ({ file: await ask("reading", reading, { signal }) }));
}

function draw() {
  const { file } = held;
  byId("file-card").hidden = !file;
  byId("setup").hidden = !file || Boolean(file.scoring);
  byId("change-column").hidden = !file?.scoring;
  byId("file-example").parentElement.hidden = Boolean(file);
  if (!file) return;
  const { table, sheets, reading } = file;
  byId("file-name").textContent = file.name;
  byId("file-size").textContent = table ? counted(table.count, "row") : "";
  show(byId("file-notes"), file.problem ? problem(file.problem) : table.notes.map((note) => html("p.notice", {}, note)));

  show(options.sheet, sheets.map((name) => html("option", { value: name }, name)));
  options.sheet.parentElement.hidden = sheets.length < 2;
  for (const [name, value] of Object.entries(reading)) {
    if (options[name] !== document.activeElement) options[name].value = value ?? "";
    options[name].placeholder = table?.used[name] ?? "automatic";
  }
  options.sheet.value = reading.sheet ?? table?.used.sheet;

  byId("choice").hidden = byId("preview").parentElement.hidden = !table;
  if (!table) return;
  show(column,
    table.column === null && html("option", { value: "", hidden: true }, "Choose…"),
    table.columns.map((name, index) =>
      html("option", { value: index, selected: index === table.column }, name || `Column ${index + 1}`)));
  preview();
  if (!options.contains(document.activeElement)) (column.value ? byId("score") : column).focus();
}

function preview() {
  const { columns, rows } = held.file.table;
  const row = (tag, cells) => html("tr", {},
    cells.map((cell, index) => html(String(index) === column.value ? `${tag}.chosen` : tag, {}, cell)));
  show(byId("preview"), row("th", columns), rows.map((cells) => row("td", cells)));
  const chosen = byId("preview").querySelector(".chosen");
  if (chosen) chosen.closest(".scroll").scrollLeft = chosen.offsetLeft;
  byId("score").disabled = column.value === "";
}

on("file", draw);
column.addEventListener("change", preview);
options.addEventListener("submit", (event) => event.preventDefault());
options.addEventListener("change", ({ target }) => {
  if (!options.reportValidity()) return;
  // Another sheet has its own header, so it starts from no other choice.
  const chosen = (target === options.sheet ? [target] : [...options.elements]).filter(({ value }) => value);
  read(Object.fromEntries(chosen.map(({ name, type, value }) => [name, type === "number" ? Number(value) : value])));
});
byId("score").addEventListener("click", () => load("Starting…", async (_, signal) => {
  const file = await ask("column", { column: Number(column.value) }, { signal });
  return { file, slid: null };
}));
byId("change-column").addEventListener("click", async () => {
  if (await mayDiscard("Change column")) read(held.file.reading);
});
byId("close-file").addEventListener("click", async () => {
  if (await mayDiscard("Close the file")) run(() => (letGo(), show(area)));
});

byId("file-input").addEventListener("change", ({ target }) => {
  if (target.files.length) open([...target.files]);
  target.value = "";
});
byId("file-example").addEventListener("click", () => run(async (signal) => {
  const { blob } = await call("static/sample.csv", { method: "GET", signal });
  open([new File([blob], "sample.csv")]);
}));
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  drop.classList.add("over");
});
addEventListener("dragleave", () => drop.classList.remove("over"));
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  drop.classList.remove("over");
  open([...event.dataTransfer.files]);
});

settings.then(({ formats }) => options.format.append(...formats.map((name) => html("option", {}, name))));
if (held.token) load("Opening your file again…", async (_, signal) => ({ file: await ask("state", {}, { signal }) }));
