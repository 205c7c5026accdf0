import { byId, el, fill, offer } from "../js/dom.js";
import { count } from "../js/format.js";
import { clearProblem, notify, report } from "../js/problem.js";
import { isUp } from "../js/run.js";
import { sqlStep } from "../js/scenario.js";

const COMMITS_IN_A_LOAD = 12;
const EXAMPLES = { alice: "insert into notes values ('hi')", bob: "select * from notes", "": "cut power" };

const load = () => Array.from({ length: COMMITS_IN_A_LOAD }, () => "dave puts rows 1 to 100 of 900 bytes");

const POINT = "recycle-before-sync";

/** The switch leaves the checkpoint a segment to rename. */
const HOLD = ["dave> select pg_switch_wal()", `hold at ${POINT}`, "carol> checkpoint &", `wait until held at ${POINT}`];

/** How steps begin that someone may copy from a lesson into the box, and that no SQL begins with. */
const STEP = /^(\w+> |\w+ puts |hold at |wait |cut power|kill$|recover$|check contract|fail |fill disk|show (trace|losses))/;

const release = ({ engine }) => [...engine.held.map((point) => `release ${point}`), "wait 1s"];

/** Each button: its label, its style, the state that it needs, and its steps or how to get them from the frame. */
const ACTIONS = [
  ["Commit", "", "up", ["dave puts row 1 of 100 bytes"]],
  ["Async commit", "", "up", ["dave puts row 1 of 100 bytes, asynchronously"]],
  ["Load", "", "up", load()],
  ["Wait 1 s", "", "any", ["wait 1s"]],
  ["Checkpoint", "", "free", ["dave> checkpoint"]],
  ["Switch segment", "", "up", ["dave> select pg_switch_wal()"]],
  ["Check contract", "", "up", ["check contract"]],
  ["Recover", "primary", "down", ["recover"]],
  ["Hold a rename", "hold", "free", HOLD],
  ["Release", "release", "held", release],
  ["Fail a sync", "danger", "up", ["fail the next sync of pg_wal/0*"]],
  ["Kill", "danger", "up", ["kill"]],
  ["Cut the power", "danger", "any", ["cut power, keeping nothing"]],
];

const form = byId("sql");
const buttons = ACTIONS.map(([label, style, , steps]) => el(`button.${style}`, { title: steps[0] ?? "" }, label));
fill(byId("actions"), buttons);

/** Plays steps for the user, and says whether they were taken. */
export function act(run, steps) {
  clearProblem();
  const needsLedger = steps.some((step) => /^(dave puts|check contract)/.test(step));
  const hasLedger = run.past.some(({ step }) => step.text === "create ledger");
  const onTaken = (dropped) => {
    if (dropped > 0) notify(`That dropped ${count(dropped, "later step")}. Undo brings the old steps back.`);
    return true;
  };
  return run.extend(needsLedger && !hasLedger ? ["create ledger", ...steps] : steps).then(onTaken, report);
}

/** Which of the buttons' needs are met. A checkpoint would wait for ever behind one that is held. */
function stateOf(run) {
  const up = isUp(run.frame);
  const held = up && run.frame.engine.held.length > 0;
  return { any: true, up, down: !up, held, free: up && !held };
}

export function showControls(run) {
  const state = stateOf(run);
  byId("controls").hidden = !run.free;
  byId("actions").classList.toggle("held", state.held);
  ACTIONS.forEach(([, , needs, steps], index) => {
    const action = () => act(run, Array.isArray(steps) ? steps : steps(run.frame));
    offer(buttons[index], !run.busy && state[needs], action);
  });
  form.onsubmit = (event) => {
    event.preventDefault();
    submit(run);
  };
}

async function submit(run) {
  const { who, text } = form.elements;
  const typed = text.value;
  if (typed.trim() !== "" && !run.busy) {
    text.value = "";
    const line = typed.trim();
    const isTaken = await act(run, [who.value && !STEP.test(line) ? sqlStep(who.value, line) : line]);
    if (!isTaken || run.frame?.step.failed) {
      text.value ||= typed;
    }
  }
}

function suggest() {
  form.elements.text.placeholder = EXAMPLES[form.elements.who.value];
}

form.elements.who.onchange = suggest;
form.elements.text.onkeydown = (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    form.requestSubmit();
  }
};
suggest();
