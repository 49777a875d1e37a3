// The Reply panel: a conversation, whose replies open into their chains.
// The service keeps nothing of it. Each answer brings the memory that the next request takes back.

import { byId, html, onExample, opening, show } from "./dom.js";
import { latestOnly, post } from "./service.js";

const PATIENCE_MS = 30_000;
const LONGEST_EVENT = 200;

// For each relation: what it is called, then how to assert and to deny an inference.
const RELATIONS = {
  xNeed: ["need", "Had to", "Did not have to"],
  xAttr: ["trait", "Is", "Is not"],
  xReact: ["reaction", "Feels", "Does not feel"],
  xEffect: ["effect", "Will probably", "Will not"],
};

const input = byId("reply-text");
const form = byId("reply-form");
const chat = byId("chat");
const status = byId("reply-status");
const run = latestOnly(status);
let memory = {};
let unanswered = []; // in order, so that tact reads every message before the next is answered

const replyTo = (text, before, signal) =>
  post("page/reply", { text, style: byId("reply-style").value, memory: before }, { signal, patience: PATIENCE_MS });

function say(text) {
  const turn = html("li.theirs", { "aria-busy": true }, html("p.quiet", {}, "…"));
  byId("again")?.remove();
  chat.append(html("li.mine", {}, text), turn);
  unanswered.push({ text, turn });
  form.scrollIntoView({ block: "nearest" });
  run(async (signal) => {
    while (unanswered.length) {
      const [{ text, turn }] = unanswered;
      const answer = await replyTo(text, memory, signal).catch((error) => {
        if (![413, 422].includes(error.status)) throw error;
        return { record: { error: error.message }, memory };
      });
      unanswered.shift();
      fill(turn, answer, memory);
      form.scrollIntoView({ block: "nearest" });
    }
  });
}

/** `before` is the memory from before this turn. */
function fill(turn, { record, memory: after }, before) {
  memory = after;
  if (!record.reply) return show(turn, silence(record));
  const [best, ...others] = record.replies.map((reply) =>
    html("details.reply", {}, html("summary", {}, reply.text), working(record.text, reply)));
  best.classList.add("best");
  if (others.length) best.lastChild.append(html("h3", {}, "Also considered"), ...others);
  const onclick = () => run(async (signal) => {
    const answer = await replyTo(record.text, { ...before, sent: after.sent }, signal);
    if (answer.record.reply) fill(turn, answer, before);
    else byId("again").replaceWith(html("p.quiet", {}, "It has no other wording for that."));
    byId("again")?.focus({ preventScroll: true });
    turn.querySelector("summary").scrollIntoView({ block: "nearest" });
  });
  show(turn,
    html("div.card", {}, best),
    record.warnings.includes("writer_failed") &&
      html("p.quiet", {}, "Your language model gave no usable reply, so this is Deadpan’s own."),
    !unanswered.length && html("button", { id: "again", onclick }, "Try other wordings"));
}

function silence({ error, declined, reason, category }) {
  const title = error ? "That could not be read" : declined === "sensitive" ? "No joke this time" : "Nothing to add";
  return html("div.declined", {},
    html("strong", {}, title),
    html("p", {}, error ?? reason),
    category && html("p", {}, "If this is happening to you, it may help to talk to someone you trust."));
}

function working(event, reply) {
  const link = (title, text) => html("li", {}, html("h3", {}, title), html("p", {}, text));
  const term = (title, text) => [html("dt", {}, title), html("dd", {}, text)];
  if (!reply.relation) return html("div.stack", {}, html("p", {}, reply.explanation));
  const [name, asserted, denied] = RELATIONS[reply.relation];
  return html("div.stack", {},
    html("ol.chain", {},
      link("Event", opening(event, LONGEST_EVENT)),
      link(`Inferred ${name}`, `${asserted} ${reply.inference}`),
      link("Negation", `${denied} ${reply.inference}`),
      link("Reply", reply.text)),
    html("p", {}, reply.explanation),
    html("dl.formal", {},
      term("Failed expectation", reply.failed_expectation),
      term("Logical form", reply.logical_form),
      term("Coherence chain", reply.coherence_chain)));
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (input.value.trim()) say(input.value.toWellFormed());
  input.value = "";
});
onExample(byId("reply"), say);
byId("new-chat").addEventListener("click", () => {
  [memory, unanswered] = [{}, []];
  run();
  show(chat);
  show(status);
  input.focus();
});
