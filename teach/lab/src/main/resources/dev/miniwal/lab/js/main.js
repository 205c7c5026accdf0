import { showControls } from "../view/controls.js";
import { showDetails } from "../view/details.js";
import { showHeader } from "../view/header.js";
import { showHome } from "../view/home.js";
import { showMachines } from "../view/machines.js";
import { showStatus } from "../view/status.js";
import { showStory } from "../view/story.js";
import { showStrip } from "../view/strip.js";
import { showTail } from "../view/tail.js";
import { showTimeline } from "../view/timeline.js";
import { enter, noteStep, readAddress } from "./address.js";
import { byId } from "./dom.js";
import { onKey } from "./keys.js";
import { clearProblem, notify, report } from "./problem.js";
import { Run } from "./run.js";
import { PLAYGROUND } from "./scenario.js";
import { askOnce, keepWatch } from "./server.js";
import { keep, kept } from "./shelf.js";
import "./theme.js";

const MINE = "-mine";

const catalogue = await askOnce("GET", "catalogue");
const shelved = new WeakSet();
let run = null;

function render() {
  byId("home").hidden = run !== null;
  byId("bench").hidden = run === null;
  showHeader(run);
  if (!run) return showHome(catalogue);
  byId("bench").ariaBusy = run.busy;
  noteStep(run);
  showControls(run);
  showStatus(run);
    showMachines(run.frame);
  showStrip(run.frame);
  showTail(run.frame);
  showDetails(run, catalogue);
  showStory(run, catalogue);
  showTimeline(run, takeOver);
}

function onChange(changed) {
  const { work } = changed;
  if (work.text && !work.lesson && !shelved.has(work)) {
    shelved.add(work);
    keep(work);
  }
  if (changed === run) render();
}

function show(next) {
  run?.release();
  run = next;
  clearProblem();
  render();
}

function workNamed(name) {
  const lesson = catalogue.lessons.find(({ number }) => name === `lesson-${number}`);
  if (lesson) {
    return { name, title: `Lesson ${lesson.number}: ${lesson.title}`, text: lesson.text, lesson: lesson.number };
  }
  const playground = { name, title: "Playground", text: PLAYGROUND, free: true, opening: PLAYGROUND, earlier: [] };
  return kept(name) ?? (name === "playground" ? playground : null);
}

function route() {
  const { name, step } = readAddress();
  if (name === run?.work.name && !run.busy) return run.goTo(step ?? run.position);
  const work = workNamed(name);
  const opened = work && new Run(work, onChange);
  show(opened);
  if (opened) {
    opened.load(work.text, step ?? (work.free ? Infinity : 0)).catch((failure) => opened === run && report(failure));
  } else if (name.startsWith("file") || name.endsWith(MINE)) {
    notify("Those steps are kept in the browser that made them. To share them, save them as a scenario.");
  }
}

function takeOver() {
  const name = run.work.name + MINE;
  const before = kept(name);
  run.takeOver(name, before);
  enter(run);
  run.onChange();
  if (before) notify("You had taken over here before. Undo brings those steps back.");
}

/** What is on the page stays until the file has turned out to be a scenario. */
function openFile({ target }) {
  const [file] = target.files;
  if (file) {
    const opened = new Run({ name: "file", title: file.name }, onChange);
    const onOpened = () => {
      enter(opened);
      show(opened);
    };
    opened.load(file, 0, onOpened).catch(report);
    target.value = "";
  }
}

byId("open").onclick = () => byId("file").click();
byId("file").onchange = openFile;
addEventListener("keydown", (event) => run && onKey(run, event));
addEventListener("hashchange", route);
addEventListener("pagehide", () => run?.release());
keepWatch();
route();
