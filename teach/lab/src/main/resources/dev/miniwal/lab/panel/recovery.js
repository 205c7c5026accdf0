import { el, fill, mayMove } from "../js/dom.js";
import { count, excerpt, lsn, shorten } from "../js/format.js";
import { fatesOf } from "./commits.js";

const SLOWEST_MILLIS = 220;
const LONGEST_MILLIS = 3000;

/** The latest recovery, record by record, and then what it made of the commits. */
export function recoveryPanel({ run }) {
  const recovery = run.past.findLast((frame) => frame.recovery && frame.directory === run.frame.directory)?.recovery;
  if (!recovery) {
    return el("p.empty", "After a crash, the log is replayed here, record by record.");
  }
  if (recovery.records.first.length === 0) {
    const why = "The control file says that the last stop was clean, so nothing is replayed.";
    return el(
      "div.halves",
      el("p.empty", why),
      el("div.scrolls.verdict", outcome({ ...recovery, stoppedBecause: "" })),
    );
  }
  const rows = excerpt(recovery.records, row, (omitted) =>
    el("tr", el("td.faint", { colSpan: 3 }, `… ${count(omitted, "more record")} …`)),
  );
  const list = el("div.scrolls", el("table.records", rows));
  const verdict = el("div.scrolls.verdict");
  const slider = el("input", { type: "range", min: 1, max: rows.length, ariaLabel: "Records replayed" });

  const replayUpTo = (reached) => {
    slider.value = reached;
    rows.forEach((each, index) => (each.className = index < reached - 1 ? "" : index < reached ? "chosen" : "ahead"));
    list.scrollTop = rows[reached - 1].offsetTop - list.clientHeight / 2;
    fill(verdict, reached === rows.length ? outcome(recovery) : el("p.faint", "Replaying…"));
  };
  const timer = setInterval(
    () => {
      const isDone = !slider.isConnected || slider.valueAsNumber === rows.length;
      replayUpTo(slider.valueAsNumber + (isDone ? 0 : 1));
      if (isDone) clearInterval(timer);
    },
    Math.min(SLOWEST_MILLIS, LONGEST_MILLIS / rows.length),
  );
  slider.oninput = () => {
    clearInterval(timer);
    replayUpTo(slider.valueAsNumber);
  };
  replayUpTo(recovery === run.frame.recovery && mayMove() ? 1 : rows.length);
  return el("div.halves", el("div.stack", el("label.lead", "Replay from the redo point", slider), list), verdict);
}

function row({ start, type, description }) {
  return el("tr", el("td.faint", lsn(start)), el("td.verb", type), el("td.wide", { title: description }, description));
}

function outcome({ records, stoppedBecause, commits, losses }) {
  const { kept, lost, broken } = commits;
  const tally = `Commits: ${kept} kept, ${lost + broken} lost.`;
  const replayed = records.first.length + records.omitted + records.last.length;
  const hasCommits = commits.latest.length > 0;
  return [
    el("p", el(broken ? "b.bad" : "b", `${count(replayed, "record")} replayed. `, hasCommits && tally)),
    stoppedBecause && el("p", el("b", "Replay stopped"), ` where it could read no more: ${stoppedBecause}.`),
    hasCommits && fatesOf(commits),
    losses
      .join("\n")
      .split(/\n(?! )/)
      .map((loss) => el("p.faint", shorten(loss))),
  ];
}
