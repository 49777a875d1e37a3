// The tabs. The address remembers which one is open.

import "./detect.js";
import "./reply.js";
import "./file.js";
import { byId } from "./dom.js";

const tabs = [...document.querySelectorAll("[role=tab]")];
const panelOf = (tab) => tab.getAttribute("aria-controls");

function showTab() {
  const chosen = tabs.find((tab) => `#${panelOf(tab)}` === location.hash) ?? tabs[0];
  for (const tab of tabs) {
    tab.ariaSelected = String(tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(panelOf(tab)).hidden = tab !== chosen;
  }
}

function choose(tab) {
  history.replaceState(null, "", `#${panelOf(tab)}`);
  showTab();
  tab.focus();
}

tabs.forEach((tab, index) => {
  tab.addEventListener("click", () => choose(tab));
  tab.addEventListener("keydown", ({ key }) => {
    const next = { ArrowRight: (index + 1) % tabs.length, ArrowLeft: index - 1, Home: 0, End: -1 };
    if (key in next) choose(tabs.at(next[key]));
  });
});
addEventListener("hashchange", showTab);
addEventListener("drop", ({ dataTransfer }) => dataTransfer.files.length && choose(byId("tab-file")));
showTab();
