import { byId, el, offer } from "../js/dom.js";
import { count } from "../js/format.js";
import { clearProblem, notify, report } from "../js/problem.js";
import { fileOf } from "../js/scenario.js";

/** The title, and what can be done with the steps as a whole. */
export function showHeader(run) {
  byId("title").textContent = run?.work.title ?? "";
  document.title = run ? `${run.work.title} · miniwal lab` : "miniwal lab";
  const isIdle = run && !run.busy;
  const replace = (how) => () => {
    clearProblem();
    how().catch(report);
  };
  offer(byId("start-over"), isIdle, replace(() => run.startOver())).hidden = !run?.free;
  offer(byId("undo"), isIdle, replace(() => run.undo())).hidden = !run?.work.earlier?.length;
  // A scenario that expects nothing would fail.
  offer(byId("save"), isIdle, () => save(run)).hidden = !(run?.free && run.past.some(({ step }) => step.output.length));
}

function save({ past, frames }) {
  const href = URL.createObjectURL(new Blob([fileOf(past)], { type: "application/octet-stream" }));
  el("a", { href, download: "playground.scenario" }).click();
  if (past.length < frames.length) {
    notify(`The file ends at the step shown, and leaves out ${count(frames.length - past.length, "later step")}.`);
  }
}
