// Calls to the service. A failure becomes an Error whose message is fit to show.

import { byId } from "./dom.js";

let asking = null;

export async function call(path, options) {
  for (;;) {
    const key = sessionStorage.getItem("key");
    const headers = { ...options.headers, ...(key && { Authorization: `Bearer ${key}` }) };
    const response = await fetch(path, { method: "POST", ...options, headers }).catch(() => {
      throw new Error("The service is not answering. Check that deadpan serve is still running.");
    });
    if (response.ok) return response;
    if (response.status !== 401) {
      const refusal = await response.json().catch(() => ({}));
      throw new Error(refusal.error ?? `The service answered with status ${response.status}.`);
    }
    asking ??= askForKey(Boolean(key)).finally(() => (asking = null));
    await asking;
  }
}

export function post(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  return call(path, { headers, body: JSON.stringify(body), signal });
}

function askForKey(wasWrong) {
  const dialog = byId("key-dialog");
  byId("key-hint").textContent = wasWrong
    ? "That key was not accepted. Try again."
    : "It is the value of DEADPAN_API_KEY, and is kept until you close this tab.";
  byId("key").value = dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve, reject) => {
    dialog.onclose = () => {
      if (dialog.returnValue !== "use") reject(new Error("This service needs its API key."));
      else resolve(sessionStorage.setItem("key", byId("key").value.trim()));
    };
  });
}

/** Gives a function that runs a task and abandons the one before, whose answer is now stale. */
export function latestOnly(onFailure) {
  let controller = null;
  return async (task) => {
    controller?.abort();
    const { signal } = (controller = new AbortController());
    try {
      await task(signal);
    } catch (error) {
      if (!signal.aborted) onFailure(error.message);
    }
  };
}
