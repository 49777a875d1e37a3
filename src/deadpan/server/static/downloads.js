// Taking the results and the report away.

import { storedAnswers } from "./answers.js";
import { byId, html, number, show } from "./dom.js";
import { download, held, isScored, on, threshold } from "./held.js";
import { latestOnly } from "./service.js";

const format = byId("format");
const splits = [byId("by"), byId("then-by")];

/** `save` downloads something, and may give a note about it. */
function offer(button, area, save) {
  const run = latestOnly(area);
  const say = (message) => show(area, message && html("p.notice", { role: "status" }, message));
  button.addEventListener("click", () => run(async (signal) => {
    button.disabled = true;
    say("Preparing the download…");
    area.ariaBusy = "true";
    say(await save(signal).finally(() => (button.disabled = !isScored())));
  }));
  on("file", () => (run(), say()));
  on("file rows", () => (button.disabled = !isScored()));
}

offer(byId("download"), byId("download-status"), async (signal) => {
  const body = { format: format.value, threshold: threshold() };
  const escaped = Number((await download("results", body, `-deadpan.${body.format}`, signal)).get("Escaped-Cells"));
  return escaped > 0 &&
    `Cells that a spreadsheet would run as formulas (${number(escaped)}) got a leading apostrophe. ` +
    "Excel, JSON and Parquet leave them unchanged.";
});

offer(byId("report"), byId("report-status"), async (signal) => {
  const body = {
    answers: await storedAnswers(),
    threshold: threshold(),
    by: [...new Set(splits.map(({ value }) => value).filter(Boolean))],
    date_order: byId("date-order").value || null,
  };
  const guess = (await download("report", body, "-report.html", signal)).get("Guessed-Date-Order");
  if (!guess) return;
  byId("date-order").parentElement.hidden = false;
  return `The dates could be read either way, and were read ${guess.replace("-", " ")}. If that is wrong, choose under “Dates”.`;
});

on("file", () => {
  const { name, table, scoring } = held.file ?? {};
  if (!scoring) return;
  format.value = [...format.options].find(({ value }) => name.toLowerCase().endsWith(`.${value}`))?.value ?? "csv";
  const columns = table.columns.filter((column, index) => column && index !== scoring.column);
  for (const select of splits) {
    show(select, html("option", { value: "" }, "Nothing"), columns.map((value) => html("option", { value }, value)));
  }
  byId("date-order").value = "";
  byId("date-order").parentElement.hidden = true;
});
