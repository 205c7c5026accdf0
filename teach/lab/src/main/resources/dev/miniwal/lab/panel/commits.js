import { el } from "../js/dom.js";
import { lsn } from "../js/format.js";

const TOLD = { acknowledged: "acknowledged", "returned-early": "returned early", nothing: "no answer" };

/** What a power cut now would do to each commit. */
export function commitsPanel({ run }) {
  if (!run.frame?.commits.latest.length) {
    return el("p.empty", "Nothing has been committed here yet.");
  }
  return [
    el("p.lead", "What a power cut that keeps nothing unsynced does to each commit, judged by the log. Newest first."),
    fatesOf(run.frame.commits),
  ];
}

export function fatesOf({ kept, lost, broken, latest }) {
  const earlier = kept + lost + broken - latest.length;
  return el("ul.fates", latest.map(fate), earlier > 0 && el("li.faint", `… and ${earlier} earlier.`));
}

function fate({ owner, start, told, survives, why }) {
  const style = survives ? "good" : told === "acknowledged" ? "bad" : "warn";
  return el(
    "li",
    el(`span.badge.${style}`, survives ? "✓ kept" : "✕ lost"),
    el("span", el("b", owner), " at ", el("code", lsn(start)), `, ${TOLD[told]}. `, el("span.faint", why)),
  );
}
