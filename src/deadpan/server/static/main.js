// The tabs. The address remembers which one is open.

import "./detect.js";
import "./reply.js";
import "./file.js";
import { byId, tabs } from "./dom.js";

const open = tabs(byId("tools"), (id) => history.replaceState(null, "", `#${id}`));
const followAddress = () => open(location.hash.slice(1));

addEventListener("hashchange", followAddress);
addEventListener("drop", ({ dataTransfer }) => dataTransfer.files.length && byId("tab-file").click());
followAddress();

// The second half of a double click would press whatever the first half put under the pointer.
addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button")) return;
  event.stopPropagation();
  event.preventDefault();
}, { capture: true });
