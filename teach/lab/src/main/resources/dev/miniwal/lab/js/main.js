import { showControls } from "../view/controls.js";
import { showDetails } from "../view/details.js";
import { showHome } from "../view/home.js";
import { showStatus } from "../view/status.js";
import { goOn, showStory } from "../view/story.js";
import { showStrip } from "../view/strip.js";
import { showTail } from "../view/tail.js";
import { showTimeline } from "../view/timeline.js";
import { byId, el } from "./dom.js";
import { clearProblem, report } from "./problem.js";
import { Run } from "./run.js";
import { fileOf, PLAYGROUND } from "./scenario.js";
import { askOnce, keepWatch } from "./server.js";
import "./theme.js";

const catalogue = await askOnce("GET", "catalogue");
let run = null;
/** It is kept while the user looks at a lesson. */
let playground = null;

function render() {
  byId("home").hidden = run !== null;
  byId("bench").hidden = run === null;
  // A scenario that expects nothing would fail.
  byId("save").hidden = !(run?.free && run.past.some(({ step }) => step.output.length > 0));
  byId("title").textContent = run?.title ?? "";
  document.title = run ? `${run.title} · miniwal lab` : "miniwal lab";
  if (run) {
    byId("bench").ariaBusy = run.busy;
    showControls(run);
    showStory(run, catalogue);
    showStatus(run);
    showStrip(run.frame);
    showTail(run.frame);
    showDetails(run, catalogue);
    showTimeline(run);
  }
}

function open(title, scenario, traits) {
  const opened = Object.assign(new Run(title, render), traits);
  show(opened);
  opened.load(scenario).catch((failure) => opened === run && report(failure));
  return opened;
}

function show(next) {
  if (!run?.free) run?.release();
  run = next;
  clearProblem();
  render();
}

/** Opens what the address names: `#playground`, `#lesson-11`, or else the list of lessons. */
function route() {
  const lesson = catalogue.lessons.find(({ number }) => location.hash === `#lesson-${number}`);
  if (lesson) {
    open(`Lesson ${lesson.number}: ${lesson.title}`, lesson.text, { lesson: lesson.number });
  } else if (location.hash !== "#playground") {
    show(null);
  } else if (playground?.frames.length > 0) {
    show(playground);
  } else {
    playground = open("Playground", PLAYGROUND, { free: true });
  }
}

function openFile({ target }) {
  const [file] = target.files;
  if (file) {
    history.pushState(null, "", "#file");
    open(file.name, file);
    target.value = "";
  }
}

function save() {
  const href = URL.createObjectURL(new Blob([fileOf(run.past)], { type: "application/octet-stream" }));
  el("a", { href, download: "playground.scenario" }).click();
}

/** The arrows belong to a field or a tab if one has the focus. Page Up and Down are what a presenter's remote sends. */
function onKey(event) {
  const isTaken = event.target.closest("textarea, select, input, [role=tab]");
  const way = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
  if (run && way && !isTaken && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    if (way > 0) goOn(run);
    else run.back();
  }
}

byId("open").onclick = () => byId("file").click();
byId("file").onchange = openFile;
byId("save").onclick = save;
addEventListener("keydown", onKey);
addEventListener("hashchange", route);
addEventListener("pagehide", () => run?.release());
showHome(catalogue);
keepWatch();
route();
