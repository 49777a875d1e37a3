// The Reply panel: the best reply and its alternatives, each opening into its chain.

import { byId, empty, html, onExample, problem, show } from "./dom.js";
import { latestOnly, post } from "./service.js";

// For each relation: what it is called, then how to assert and to deny an inference.
const RELATIONS = {
  xNeed: ["need", "Had to", "Did not have to"],
  xAttr: ["trait", "Is", "Is not"],
  xReact: ["reaction", "Feels", "Does not feel"],
  xEffect: ["effect", "Will probably", "Will not"],
};

const input = byId("reply-text");
const style = byId("reply-style");
const area = byId("reply-result");
const run = latestOnly(area);

function update(seed = 0) {
  run(async (signal) => {
    if (!input.value.trim()) return show(area, empty("Say what happened, and the reply appears here."));
    area.ariaBusy = "true";
    const body = { texts: [input.value], style: style.value, seed };
    const [record] = (await post("v1/reply", body, { signal })).results;
    if (record.error) throw new Error(record.error);
    show(area, record.declined ? declined(record) : replies(record, seed));
    if (seed) byId("again")?.focus({ preventScroll: true });
  });
}

function declined(record) {
  const sensitive = record.declined === "sensitive";
  return html("article.card.declined", {},
    html("div", {},
      html("strong", {}, sensitive ? "No joke this time" : "Nothing to work with"),
      html("p", {}, record.reason),
      html("p.quiet", {}, record.category
        ? "If this is happening to you, it may help to talk to someone you trust."
        : "Try something that happened, such as “I missed my train”.")));
}

function replies(record, seed) {
  const [best, ...others] = record.replies.map((reply, rank) =>
    html(rank ? "details.reply" : "details.reply.best", { open: rank === 0 },
      html("summary", {}, reply.text),
      working(record.text, reply)));
  return [
    html("article.card", {}, best),
    html("div.actions.apart", {},
      html("h3", {}, others.length > 0 && "Alternatives"),
      html("button", { id: "again", onclick: () => update(seed + 1) }, "Try other wordings")),
    others.length > 0 && html("div.card", {}, others),
  ];
}

function working(event, reply) {
  const [name, asserted, denied] = RELATIONS[reply.relation];
  const link = (title, text) => html("li", {}, html("h3", {}, title), html("p", {}, text));
  const term = (title, text) => [html("dt", {}, title), html("dd", {}, text)];
  return html("div.stack", {},
    html("ol.chain", {},
      link("Event", event.length > 200 ? `${event.slice(0, 200).toWellFormed()}…` : event),
      link(`Inferred ${name}`, `${asserted} ${reply.inference}`),
      link("Negation", `${denied} ${reply.inference}`),
      link("Reply", reply.text)),
    html("p", {}, reply.explanation),
    html("dl.formal", {},
      term("Failed expectation", reply.failed_expectation),
      term("Logical form", reply.logical_form),
      term("Coherence chain", reply.coherence_chain)));
}

byId("reply-form").addEventListener("submit", (event) => {
  event.preventDefault();
  update();
});
style.addEventListener("change", () => update());
onExample(byId("reply"), (text) => {
  input.value = text;
  update();
});
update();
