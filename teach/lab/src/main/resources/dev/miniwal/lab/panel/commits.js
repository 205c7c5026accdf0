import { el } from "../js/dom.js";
import { lsn, shorten } from "../js/format.js";
import { occasionOf } from "../view/status.js";

const TOLD = {
  acknowledged: "acknowledged",
  "returned-early": "asynchronous, so not acknowledged",
  nothing: "no answer",
  unknown: "replayed",
};
const ENDS = { kept: "✓ kept", lost: "✕ lost", stranded: "! cannot start" };

/** What the next recovery would do to each commit. */
export function commitsPanel({ run: { frame } }) {
  if (!frame || (frame.commits.latest.length === 0 && !frame.commits.refusal && frame.harm.length === 0)) {
    return el("p.empty", "Nothing has been committed here yet.");
  }
  return [
    el("p.lead", el("b", occasionOf(frame)), ", tried on a copy of the disk. Newest first."),
    frame.harm.map((words) => el("p.bad", "Earlier: ", shorten(words))),
    fatesOf(frame.commits),
  ];
}

export function fatesOf({ refusal, faults, kept, lost, broken, stranded, latest }) {
  const earlier = kept + lost + broken + stranded - latest.length;
  return [
    refusal && el("p.bad", el("b", "The database cannot start: "), shorten(refusal), "."),
    faults.map((words) => el("p.bad", shorten(words))),
    el("ul.fates", latest.map(fate), earlier > 0 && el("li.faint", `… and ${earlier} earlier.`)),
  ];
}

function fate({ owner, start, told, end, why }) {
  const style = end === "kept" ? "good" : told === "acknowledged" ? "bad" : "warn";
  return el(
    "li",
    el(`span.badge.${style}`, ENDS[end]),
    el("span", el("b", owner), " at ", el("code", lsn(start)), `, ${TOLD[told]}. `, el("span.faint", shorten(why))),
  );
}
