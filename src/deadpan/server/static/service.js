// Calls to the service, and what the page does when they fail.

import { byId, html, problem, show } from "./dom.js";

const RETRY_MS = 2000;
const PASSING = [0, 502, 503, 504]; // no answer, a proxy that got none, or a full queue

/** A failure whose message is fit to show. The status is 0 if there was no answer. */
class Failure extends Error {
  constructor(status, message, retryMs = RETRY_MS) {
    super(message);
    Object.assign(this, { status, retryMs });
  }
}

/** The whole answer, as `{headers, blob}`. `patience` is how many ms to wait for it, if not for ever. */
export async function call(path, { signal, patience, ...options }) {
  const key = sessionStorage.getItem("key");
  const headers = { ...options.headers, ...(key && { Authorization: `Bearer ${key}` }) };
  const signals = [signal, patience && AbortSignal.timeout(patience)].filter(Boolean);
  let response, blob;
  try {
    response = await fetch(path, { method: "POST", ...options, headers, signal: AbortSignal.any(signals) });
    blob = await response.blob();
  } catch {
    throw new Failure(0, "The service is not answering. Check that deadpan serve is running; this page keeps trying.");
  }
  if (response.ok) return { headers: response.headers, blob };
  if (response.status === 401) {
    if (sessionStorage.getItem("key") === key) sessionStorage.removeItem("key");
    throw new Failure(401, key ? "That key was not accepted." : "This service needs its API key.");
  }
  const refusal = await new Response(blob).json().catch(() => ({}));
  const message = refusal.error ?? `The service answered with status ${response.status}.`;
  throw new Failure(response.status, message, Math.max(RETRY_MS, 1000 * response.headers.get("Retry-After") || 0));
}

export function send(path, body, options) {
  return call(path, { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), ...options });
}

export async function post(path, body, options) {
  const answer = JSON.parse(await (await send(path, body, options)).blob.text());
  options?.signal?.throwIfAborted();
  return answer;
}

/** Resolves after a while, unless the task was abandoned meanwhile. */
export async function wait(ms, signal) {
  await new Promise((resolve) => setTimeout(resolve, ms));
  signal.throwIfAborted();
}

/**
 * Gives a function that runs a task and abandons the one before, whose answer is now stale.
 * A failure is shown in `area`. The task runs again while the service gives no answer, and once
 * it has a key. Called without a task, the function only abandons. Its `busy` says if a task is running.
 */
export function latestOnly(area) {
  let controller, latest, shown;

  async function run(task) {
    controller?.abort();
    const { signal } = (controller = new AbortController());
    [latest, run.busy] = [task, true];
    try {
      await task?.(signal);
      if (!signal.aborted) shown?.remove();
    } catch (error) {
      if (signal.aborted) return;
      const { status, message } = error;
      const again = () => signal.aborted || run(task);
      if (PASSING.includes(status)) setTimeout(again, error.retryMs);
      if (status === 401) addEventListener("key", again, { once: true });
      if (!shown?.isConnected || shown.firstChild.textContent !== message) shown = problem(message, remedy(status));
      if (area.firstChild !== shown) show(area, shown);
      area.ariaBusy = "false";
    } finally {
      if (!signal.aborted) run.busy = false;
    }
  }

  function remedy(status) {
    if (status === 401) return html("button", { onclick: () => askForKey() }, "Enter the key");
    return (status === 0 || status >= 500) && html("button", { onclick: () => run(latest) }, "Try again");
  }

  return run;
}

/** Only a load or a click opens the prompt. In the middle of typing, it would take the next letters. */
function askForKey(hint = "It is the value of DEADPAN_API_KEY, and is kept until you close this tab.") {
  byId("key-hint").textContent = hint;
  byId("key").value = "";
  byId("key-dialog").showModal();
}

const connect = latestOnly(byId("connection"));

/** The service's limits and formats, once it has let this page in. */
export const settings = new Promise((resolve) => {
  const load = (mayAsk) => connect(async (signal) => {
    const hadKey = sessionStorage.getItem("key");
    const asking = mayAsk;
    mayAsk = false;
    try {
      resolve(await post("page/settings", {}, { signal }));
    } catch (error) {
      if (error.status === 401 && asking) askForKey(hadKey ? `${error.message} Try again.` : undefined);
      throw error;
    }
    if (asking) dispatchEvent(new Event("key"));
  });
  byId("key-form").addEventListener("submit", ({ submitter }) => {
    if (submitter.value !== "use") return;
    sessionStorage.setItem("key", byId("key").value.trim());
    setTimeout(() => load(true)); // once the dialog has closed
  });
  load(true);
});
