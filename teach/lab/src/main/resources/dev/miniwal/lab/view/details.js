import { byId, el, fill } from "../js/dom.js";
import { commitsPanel } from "../panel/commits.js";
import { comparePanel } from "../panel/compare.js";
import { keyPanel } from "../panel/key.js";
import { latencyPanel } from "../panel/latency.js";
import { pagesPanel } from "../panel/pages.js";
import { recordsPanel } from "../panel/records.js";
import { recoveryPanel } from "../panel/recovery.js";
import { switchesPanel } from "../panel/switches.js";
import { tracePanel } from "../panel/trace.js";
import { veil } from "./status.js";

const PANELS = {
  "Disk trace": tracePanel,
  Commits: commitsPanel,
  Recovery: recoveryPanel,
  Records: recordsPanel,
  Latency: latencyPanel,
  Switches: switchesPanel,
  Compare: comparePanel,
  Key: keyPanel,
  Pages: pagesPanel,
};

/** The tabs that would give away what a lesson hides. */
const SECRETS = { "Disk trace": "trace", Commits: "fates", Compare: "fates", Pages: "after-cut" };

const names = Object.keys(PANELS);
const tabs = names.map((name, index) =>
  el("button", { role: "tab", title: `Key ${index + 1}`, onclick: onClick, onkeydown: onKey }, name),
);
fill(byId("tabs"), tabs);

let chosen = names[0];
/** The user's own choice, which shows whenever the step has no tab to bring forward. */
let preferred = names[0];
let shown = {};

export function showDetails(run, catalogue) {
  const isNews = run.frame !== shown.frame || run !== shown.run;
  if (isNews || run.cue.tab !== shown.cued) {
    chosen = tabFor(run) ?? preferred;
  }
  const isStale = isNews || stateOf(run) !== shown.state;
  shown = { ...shown, run, catalogue, frame: run.frame, cued: run.cue.tab };
  if (isStale) draw();
}

/** All that a panel depends on besides the frame. */
const stateOf = (run) => `${[chosen, run.hides(SECRETS[chosen]), chosen === "Switches" && [run.busy, run.free]]}`;

/** It goes by the place alone, so that a step looks the same from whichever side it is reached. */
function tabFor({ frame, past, cue }) {
  const isCued = names.includes(cue.tab);
  const lastChange = past.findLast((each) => each.recovery || each.operations.first.length > 0);
  if (frame?.recovery || (!isCued && lastChange?.recovery && lastChange.directory === frame.directory)) return "Recovery";
  return isCued ? cue.tab : frame?.seen ? null : "Key";
}

/** Opens the records from a position on. */
export function browseRecords(timeline, from) {
  choose("Records", { timeline, from });
}

export function chooseTab(index) {
  if (index < names.length) choose(names[index]);
}

function choose(name, place) {
  [chosen, preferred] = [name, name];
  draw(place);
}

function draw(place) {
  tabs.forEach((tab) => {
    tab.ariaSelected = tab.textContent === chosen;
    tab.tabIndex = tab.textContent === chosen ? 0 : -1;
  });
  const panel = byId("panel");
  const focused = panel.contains(document.activeElement) && document.activeElement.id;
  const scrolled = panel.ariaLabel === chosen ? panel.scrollTop : 0;
  panel.ariaLabel = chosen;
  const { run, catalogue } = shown;
  shown.state = stateOf(run);
  fill(panel, run.hides(SECRETS[chosen]) ? el("p.empty", veil(run)) : PANELS[chosen]({ run, catalogue, place }));
  panel.scrollTop = scrolled;
  if (focused) byId(focused)?.focus();
}

/** After a click with the mouse, the arrows should go on stepping, and not move between tabs. */
function onClick({ target, detail }) {
  choose(target.textContent);
  if (detail > 0) target.blur();
}

function onKey({ key }) {
  const shift = { ArrowRight: 1, ArrowLeft: names.length - 1 }[key];
  if (shift) {
    const index = (names.indexOf(chosen) + shift) % names.length;
    choose(names[index]);
    tabs[index].focus();
  }
}
