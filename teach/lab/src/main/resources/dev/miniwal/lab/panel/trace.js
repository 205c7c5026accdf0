import { el } from "../js/dom.js";
import { count, excerpt, shorten } from "../js/format.js";

const MOST_STEPS = 12;
const STYLES = { sync: "good", datasync: "good", rename: "redo", kill: "bad", "power-cut": "bad" };

/** What the last few steps did to the disk, with the newest at the bottom. */
export function tracePanel({ run }) {
  const frames = run.past.slice(-MOST_STEPS).filter((frame) => frame === run.frame || frame.operations.first.length);
  if (frames.length === 0) {
    return el("p.empty", "Every write, sync and rename will be listed here, with the code that asked for it.");
  }
  return el(
    "div.from-the-end",
    el(
      "table.trace",
      frames.map((frame) => operationsOf(frame, frame === run.frame)),
    ),
  );
}

function operationsOf({ step, operations }, isCurrent) {
  const remark = (words) => el("tr", el("td"), el("td.faint", { colSpan: 3 }, words));
  return el(
    isCurrent ? "tbody.current" : "tbody",
    el("tr", el("th", { colSpan: 4 }, step.text.split("\n")[0])),
    operations.first.length === 0 && remark("no change to the disk"),
    excerpt(operations, row, (omitted) => remark(`… ${count(omitted, "more operation")} …`)),
  );
}

function row({ number, kind, text, failed, caller }) {
  const verb = kind.replace("-", " ");
  const rest = shorten(text.slice(verb.length));
  return el(
    "tr",
    el("td.faint.number", caller && `#${number}`),
    el(`td.verb.${failed ? "bad" : (STYLES[kind] ?? "")}`, verb),
    el(failed ? "td.wide.bad" : "td.wide", { title: text }, rest),
    el("td.faint", { title: caller }, caller.split(" ")[0]),
  );
}
