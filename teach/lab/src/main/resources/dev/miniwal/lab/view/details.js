import { byId, el, fill } from "../js/dom.js";
import { commitsPanel } from "../panel/commits.js";
import { keyPanel } from "../panel/key.js";
import { latencyPanel } from "../panel/latency.js";
import { recordsPanel } from "../panel/records.js";
import { recoveryPanel } from "../panel/recovery.js";
import { switchesPanel } from "../panel/switches.js";
import { tracePanel } from "../panel/trace.js";

const PANELS = {
  "Disk trace": tracePanel,
  Commits: commitsPanel,
  Recovery: recoveryPanel,
  Records: recordsPanel,
  Latency: latencyPanel,
  Switches: switchesPanel,
  Key: keyPanel,
};

const names = Object.keys(PANELS);
const tabs = names.map((name) => el("button", { role: "tab", onclick: onClick, onkeydown: onKey }, name));
fill(byId("tabs"), tabs);

let chosen = names[0];
/** A recovery brings its tab forward, and so does an empty stage. This is the one to return to afterwards. */
let interrupted = null;
let shown = {};

export function showDetails(run, catalogue) {
  const isNews = run.frame !== shown.frame || run !== shown.run;
  if (isNews && (!run.frame || run.frame.recovery)) {
    interrupted ??= chosen;
    chosen = run.frame ? "Recovery" : "Key";
  } else if (isNews && interrupted && (chosen === "Key" ? run.frame.seen : run.frame.operations.first.length > 0)) {
    [chosen, interrupted] = [interrupted, null];
  }
  if (isNews || (chosen === "Switches" && (run.busy !== shown.busy || run.free !== shown.free))) {
    shown = { run, catalogue, frame: run.frame, busy: run.busy, free: run.free };
    draw();
  }
}

/** Opens the records from a position on. */
export function browseRecords(timeline, from) {
  choose("Records", { timeline, from });
}

function choose(name, place) {
  [chosen, interrupted] = [name, null];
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
  fill(panel, PANELS[chosen]({ run: shown.run, catalogue: shown.catalogue, place }));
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
