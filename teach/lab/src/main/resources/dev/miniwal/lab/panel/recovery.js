import { el, fill, mayMove } from "../js/dom.js";
import { count, excerpt, lsn, shorten } from "../js/format.js";
import { isUp } from "../js/run.js";
import { fatesOf } from "./commits.js";

const SLOWEST_MILLIS = 220;
const LONGEST_MILLIS = 3000;

/** The latest recovery, record by record, and then what it made of the commits. A crash or a stop outdates it. */
export function recoveryPanel({ run }) {
  const here = run.past.filter(({ directory }) => directory === run.frame.directory);
  const frame = here.findLast((each, place) => each.recovery || (place > 0 && isUp(each) !== isUp(here[place - 1])));
  if (!frame?.recovery) {
    const hasCrashed = frame && !isUp(frame) && frame.engine.state !== "stopped";
    const now = hasCrashed ? "This crash has had no recovery yet." : frame && isUp(frame) ? "The last start had nothing to replay." : "";
    return el("p.empty", now, " After a crash, the log is replayed here, record by record.");
  }
  const { recovery } = frame;
  const when = `Step ${run.frames.indexOf(frame) + 1}`;
  if (recovery.records.first.length === 0) {
    const why = recovery.failure ? "It replayed nothing." : "The control file says that the last stop was clean, so nothing is replayed.";
    return el("div.halves", el("p.empty", `${when}. ${why}`), el("div.scrolls.verdict", outcome(recovery)));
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
  return el("div.halves", el("div.stack", el("label.lead", `${when}: replay from the redo point`, slider), list), verdict);
}

function row({ start, type, description }) {
  return el("tr", el("td.faint", lsn(start)), el("td.verb", type), el("td.wide", { title: description }, description));
}

function outcome({ records, failure, stoppedBecause, commits, losses }) {
  const { kept, lost, broken, faults } = commits;
  const tally = `Commits: ${kept} kept, ${lost + broken} lost.`;
  const replayed = records.first.length + records.omitted + records.last.length;
  const hasCommits = commits.latest.length > 0;
  return [
    failure
      ? el("p.bad", el("b", "Recovery failed: "), shorten(failure), ".")
      : el("p", el(broken || faults.length ? "b.bad" : "b", `${count(replayed, "record")} replayed. `, hasCommits && tally)),
    stoppedBecause && el("p", el("b", "Replay stopped"), ` where it could read no more: ${shorten(stoppedBecause)}.`),
    fatesOf(commits),
    losses
      .join("\n")
      .split(/\n(?! )/)
      .map((loss) => el("p.faint", shorten(loss))),
  ];
}
