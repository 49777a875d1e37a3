// The File panel: upload a table, choose its column, score it in steps, download the result.

import { byId, html, problem, show } from "./dom.js";
import { call, latestOnly, post } from "./service.js";
import { Tally } from "./tally.js";

const FIRST_STEP = 20;
const LARGEST_STEP = 1000;
const STEP_MS = 500;
const FORMATS = { csv: "CSV", xlsx: "Excel", jsonl: "JSON Lines", parquet: "Parquet" };

const area = byId("file-result");
const drop = byId("drop");
const number = (value) => value.toLocaleString("en");
const run = latestOnly((message) => show(area, problem(message)));
let table = null;

function open(getFile) {
  run(async (signal) => {
    forget();
    show(area, html("p.empty", { role: "status" }, "Reading the file…"));
    area.ariaBusy = "true";
    const file = await getFile();
    const path = `page/files?name=${encodeURIComponent(file.name)}`;
    table = { ...(await (await call(path, { body: file, signal })).json()), name: file.name };
    chooseColumn();
  });
}

function forget() {
  if (table) call(`page/files/${table.token}`, { method: "DELETE", keepalive: true }).catch(() => {});
  table = null;
}

function heading(...controls) {
  const rows = ` ${number(table.count)} ${table.count === 1 ? "row" : "rows"}`;
  return html("div.actions.apart", {},
    html("p", {}, html("strong", {}, table.name), html("small", {}, rows)),
    html("div.actions", {}, controls));
}

function chooseColumn() {
  const preview = html("table");
  const select = html("select", { id: "column", onchange: highlight },
    table.column === null && html("option", { value: "", hidden: true }, "Choose…"),
    table.columns.map((name, index) =>
      html("option", { value: index, selected: index === table.column }, name || "(no name)")));
  const start = html("button.primary", { id: "score", onclick: () => run(score) }, "Score");

  function highlight() {
    table.column = select.value === "" ? null : Number(select.value);
    start.disabled = table.column === null;
    const row = (tag, cells) => html("tr", {},
      cells.map((cell, index) => html(index === table.column ? `${tag}.chosen` : tag, {}, cell)));
    preview.replaceChildren(row("th", table.columns), ...table.rows.map((cells) => row("td", cells)));
  }

  highlight();
  show(area,
    table.notes.map((note) => html("p.notice", {}, note)),
    html("article.card", {},
      heading(html("label.quiet", { for: "column" }, "Text column"), select, start),
      html("div.scroll", { tabindex: 0 }, preview)));
  (start.disabled ? select : start).focus();
}

async function score(signal) {
  const { token, column, count: total } = table;
  const tally = new Tally(table.threshold);
  const bar = html("progress", { max: total, value: 0, "aria-label": "Rows scored" });
  const status = html("p.quiet", {}, "Starting…");
  const foot = html("div.stack", {}, bar, status);
  const back = html("button", { id: "back", onclick: () => run(chooseColumn) }, "Stop");
  show(area, html("article.card", {}, heading(back), foot, ...tally.sections));
  back.focus();

  const began = performance.now();
  for (let start = 0, count = FIRST_STEP; start < total; ) {
    let rows;
    try {
      rows = await (await post(`page/files/${token}/steps`, { column, start, count }, signal)).json();
    } catch (error) {
      back.textContent = "Back";
      return foot.append(problem(error.message));
    }
    tally.add(rows);
    bar.value = start += rows.length;
    const msPerRow = (performance.now() - began) / start;
    count = Math.min(LARGEST_STEP, Math.ceil(STEP_MS / msPerRow));
    status.textContent = `Scored ${number(start)} of ${number(total)}. ${timeLeft(msPerRow * (total - start))}`;
  }
  back.textContent = "Change column";
  foot.replaceWith(downloading(tally));
}

function timeLeft(ms) {
  return ms < 90_000 ? `About ${Math.ceil(ms / 1000)} s left.` : `About ${Math.round(ms / 60_000)} min left.`;
}

function downloading(tally) {
  const { token, name } = table;
  const format = html("select", { id: "format", "aria-label": "Format" },
    Object.entries(FORMATS).map(([value, label]) =>
      html("option", { value, selected: name.toLowerCase().endsWith(`.${value}`) }, label)));
  const button = html("button.primary", { id: "download", onclick: download }, "Download");
  const done = "Done. The download has your columns, then the results at this threshold.";
  const status = html("p.quiet", { role: "status" }, done);
  const section = html("div.stack", {},
    html("div.actions.apart", {},
      status,
      html("div.actions", {}, format, button)));

  async function download() {
    section.querySelector(".problem")?.remove();
    button.disabled = true;
    try {
      const body = { format: format.value, threshold: tally.threshold };
      const response = await post(`page/files/${token}/download`, body);
      const href = URL.createObjectURL(await response.blob());
      const escaped = Number(response.headers.get("Escaped-Cells"));
      status.textContent = escaped
        ? `Cells that a spreadsheet would run as formulas (${number(escaped)}) got a leading apostrophe. The other formats leave them unchanged.`
        : done;
      html("a", { href, download: `${name.replace(/\.\w+(\.gz)?$/, "")}-deadpan.${body.format}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      section.append(problem(error.message));
    }
    button.disabled = false;
    button.focus();
  }

  return section;
}

byId("file-input").addEventListener("change", ({ target }) => {
  const [file] = target.files;
  target.value = "";
  if (file) open(() => file);
});
byId("file-example").addEventListener("click", () =>
  open(async () => new File([await (await call("static/sample.csv", { method: "GET" })).blob()], "sample.csv")));
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  drop.classList.add("over");
});
addEventListener("dragleave", () => drop.classList.remove("over"));
addEventListener("drop", (event) => {
  const [file] = event.dataTransfer.files;
  if (!file) return;
  event.preventDefault();
  drop.classList.remove("over");
  open(() => file);
});
addEventListener("pagehide", () => {
  forget();
  show(area);
});
