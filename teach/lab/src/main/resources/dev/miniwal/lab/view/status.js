import { byId, el, fill } from "../js/dom.js";
import { count, shorten } from "../js/format.js";
import { derails, isUp } from "../js/run.js";

const STATES = {
  "not-started": ["○", "Not started", "plain"],
  running: ["●", "Running", "good"],
  replaying: ["↻", "In recovery", "redo"],
  stopped: ["■", "Shut down", "plain"],
  killed: ["✕", "Killed", "bad"],
  "power-cut": ["↯", "Power cut", "bad"],
  panicked: ["!", "Panicked", "bad"],
  "cannot-start": ["!", "Cannot start", "bad"],
};

/** What the database is doing, and what is at stake. */
export function showStatus(run) {
  const { frame } = run;
  for (const part of ["fates", "after-cut"]) byId("bench").classList.toggle(`hides-${part}`, run.hides(part));
  const isVeiled = run.hides("fates") || run.hides("after-cut");
  const hasFailed = !run.free && derails(frame);
  const off = frame?.settings.disable_safeguards;
  fill(
    byId("status"),
    stateOf(frame),
    frame && frame.directory !== "data" && el("span.badge.plain", `${frame.directory}/`),
    isVeiled ? veil(run) : stakeOf(frame),
    off && el("span.badge.warn", `Safeguard off: ${off}`),
    el("p.notes", hasFailed && el("b.bad", "The scenario fails here. "), frame && [troubleOf(frame, isVeiled), notesOf(frame)]),
  );
}

export function stateOf(frame) {
  const [sign, words, style] = STATES[frame?.engine.state ?? "not-started"];
  const isHarmed = isUp(frame) && frame.harm.length > 0;
  return el(`span.badge.${isHarmed ? "bad" : style}`, `${sign} ${words}${isHarmed ? ", harm done" : ""}`);
}

/** What stands in for a part that would answer a question before it is asked. */
export function veil(run) {
  const peek = el("button.link", { onclick: () => run.peek() }, "peek");
  return el("span.stake.veil", "Hidden until you have made your prediction. Or ", peek, ".");
}

/** What the recovery behind `frame.commits` follows. */
export const occasionOf = (frame) =>
  isUp(frame) ? "A power cut now" : frame.engine.state === "not-started" ? "A start now" : "A restart now";

export function stakeOf(frame) {
    if (!frame) return null;
    const { refusal, faults, broken, lost, latest } = frame.commits;
  if (frame.machines.length > 0 && latest.length + faults.length === 0 && !refusal) {
    return el("span.stake", "This machine has made no commit of its own.");
  }

  const would = `${occasionOf(frame)} would`;
  if (refusal) {
    return el("b.stake.bad", `${would} ${isUp(frame) ? "leave a database that cannot start" : "fail"}.`);
  } else if (broken > 0) {
    return el("b.stake.bad", `${would} lose ${count(broken, "acknowledged commit")}.`);
  } else if (faults.length > 0) {
    return el("b.stake.bad", `${would} leave the tables wrong.`);
  } else if (lost > 0) {
    return el("b.stake.warn", `${would} lose ${count(lost, "unacknowledged commit")}.`);
  }
  return frame.seen && el("span.stake", `${would} lose no ${frame.harm.length > 0 ? "further " : ""}commit.`);
}

/** The harm done so far, and what the headline leaves unsaid. */
export function troubleOf({ harm, commits: { refusal, faults } }, isVeiled) {
  const news = isVeiled ? [] : [...(refusal ? [`${refusal}.`] : []), ...faults].filter((words) => !harm.includes(words));
  const lines = [...harm, ...(news.length > 0 ? ["In a trial of that:", ...news] : [])];
  return el("span.bad", shorten(lines.map((words) => `${words} `).join("")));
}

function notesOf({ engine, faultPending, pendingSettings }) {
  const pending = Object.entries(pendingSettings).map(([name, value]) => `${name} = '${value}'`);
  return [
    ...engine.notes.map((note) => note[0].toUpperCase() + shorten(note.slice(1))),
    ...(faultPending ? ["The disk has a fault set, or a limit on its space."] : []),
    ...(pending.length > 0 ? [`Only from the next start: ${pending.join(", ")}.`] : []),
  ].join(" · ");
}
