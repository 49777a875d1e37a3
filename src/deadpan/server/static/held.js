// The file that the service holds for this browser tab. The tab remembers it through a reload.

import { byId, html, problem, show } from "./dom.js";
import { call, post, send } from "./service.js";

const KEEP_ALIVE_MS = 5 * 60_000;

/**
 * `token` names the file, `file` is the service's description of it, and `slid` is the
 * threshold if the user has moved it. The events are "file" (another file, column or model),
 * "rows" (more rows are scored) and "threshold".
 */
export const held = Object.assign(new EventTarget(), { file: null }, JSON.parse(sessionStorage.getItem("held")));

/** Change what is held, and tell those who show it. */
export function change(event, values) {
  const { token, slid } = Object.assign(held, values);
  sessionStorage.setItem("held", JSON.stringify({ token, slid }));
  held.dispatchEvent(new Event(event));
}

export function on(events, listener) {
  for (const event of events.split(" ")) held.addEventListener(event, listener);
}

export const isScored = () => Boolean(held.file?.scoring) && held.file.scoring.done === held.file.table.count;
export const threshold = () => held.slid ?? held.file.scoring.threshold;
export const ask = (route, body, options) => post(`page/files/${held.token}/${route}`, body, options).catch(ifGone);

/** The service has restarted, or the file has expired. */
function ifGone(error) {
  if (error.status === 404) {
    letGo();
    show(byId("file-status"), problem(error.message));
  }
  throw error;
}

/** Saves the answer under the file's own name with a new ending, and gives its headers. */
export async function download(route, body, ending, signal) {
  const { blob, headers } = await send(`page/files/${held.token}/${route}`, body, { signal }).catch(ifGone);
  const href = URL.createObjectURL(blob);
  html("a", { href, download: held.file.name.replace(/(\.\w+(\.gz|\.zst|\.zip)?)?$/, ending) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return headers;
}

export function letGo() {
  tell("", "DELETE");
  change("file", { token: null, file: null });
}

/** Nothing waits for these. If one is lost, the file expires by itself. */
function tell(route, method = "POST") {
  if (held.token) call(`page/files/${held.token}${route}`, { method, keepalive: true }).catch(() => {});
}

setInterval(() => tell("/state"), KEEP_ALIVE_MS);
addEventListener("pageshow", ({ persisted }) => persisted && tell("/state"));
addEventListener("pagehide", () => tell("/leave"));
