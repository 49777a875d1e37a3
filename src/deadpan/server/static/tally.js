// A file's counts, histogram and borderline texts, which follow the threshold slider.

import { html, percent, tone } from "./dom.js";

const BARS = 20;
const TEXTS_EACH_SIDE = 2;

export class Tally {
  #rows = [];
  #skipped = 0;
  #slider;
  #label = html("label", { for: "threshold" });
  #counts = html("dl.counts");
  #histogram = html("div.histogram", { role: "img", "aria-label": "Rows by chance of sarcasm" });
  #borderline = html("ul.borderline");

  constructor(threshold) {
    this.threshold = threshold;
    const oninput = () => {
      this.threshold = Math.max(0.01, this.#slider.valueAsNumber);
      this.#draw();
    };
    const range = { type: "range", min: 0, max: 1, step: 0.01, value: threshold };
    this.#slider = html("input", { id: "threshold", ...range, oninput });
    this.sections = [
      html("div.stack", {},
        this.#counts,
        html("div", {},
          this.#histogram,
          this.#slider,
          html("p.actions.apart.quiet", {}, html("span", {}, "0%"), this.#label, html("span", {}, "100%")))),
      html("div.stack", {}, html("h3", {}, "Nearest the threshold"), this.#borderline),
    ];
    this.#draw();
  }

  /** Rows are `{text, probability}`; the probability is null if the row could not be scored. */
  add(rows) {
    const scored = rows.filter(({ probability }) => probability !== null);
    this.#skipped += rows.length - scored.length;
    this.#rows.push(...scored);
    this.#rows.sort((a, b) => b.probability - a.probability);
    this.#draw();
  }

  #draw() {
    const rows = this.#rows;
    const isFlagged = ({ probability }) => probability >= this.threshold;
    const flagged = rows.findLastIndex(isFlagged) + 1;
    const count = (kind, name, value, share) =>
      html(`div.${kind}`, {},
        html("dt", {}, name),
        html("dd", {},
          html("b", {}, value.toLocaleString("en")),
          share && html("small", {}, percent(value / rows.length))));
    this.#counts.replaceChildren(
      count("sarcastic", "Sarcastic", flagged, rows.length),
      count("sincere", "Sincere", rows.length - flagged, rows.length),
      count("skipped", "Not scored", this.#skipped));
    this.#label.replaceChildren("Flag from a chance of ", html("b", {}, percent(this.threshold)));

    const bars = Array.from({ length: BARS }, () => ({ all: 0, flagged: 0 }));
    for (const row of rows) {
      const bar = bars[Math.min(BARS - 1, Math.floor(row.probability * BARS))];
      bar.all += 1;
      bar.flagged += isFlagged(row);
    }
    const tallest = Math.max(1, ...bars.map(({ all }) => all));
    this.#histogram.replaceChildren(...bars.map(({ all, flagged }) =>
      html("div", { "--height": all / tallest, "--flagged": flagged / (all || 1), title: `Rows: ${all}` })));

    const nearest = rows.slice(Math.max(0, flagged - TEXTS_EACH_SIDE), flagged + TEXTS_EACH_SIDE);
    this.#borderline.replaceChildren(...nearest.map((row) =>
      html(`li.${tone(isFlagged(row))}`, {}, html("b", {}, percent(row.probability, 1)), row.text)));
  }
}
