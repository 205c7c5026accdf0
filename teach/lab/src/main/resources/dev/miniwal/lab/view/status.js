import { byId, el, fill } from "../js/dom.js";
import { count } from "../js/format.js";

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
  const isVeiled = asksAboutACut(run);
  byId("bench").classList.toggle("veiled", isVeiled);
  const [sign, words, style] = STATES[frame?.engine.state ?? "not-started"];
  const notes = [
    ...(frame?.engine.notes ?? []),
    ...(frame?.faultPending ? ["The disk has a fault set, or a limit on its space."] : []),
  ];
  const off = frame?.settings.disable_safeguards;
  fill(
    byId("status"),
    el(`span.badge.${style}`, `${sign} ${words}`),
    frame && frame.directory !== "data" && el("span.badge.plain", `${frame.directory}/`),
    isVeiled ? veil(run) : frame?.afterCut && stake(frame),
    off && el("span.badge.warn", `Safeguard off: ${off}`),
    el("p.notes", { title: notes.join("\n") }, notes.join(" · ")),
  );
}

/** The forecast would answer such a question before the learner has. */
function asksAboutACut({ frame, upcoming, position, furthest, free }) {
  const isAsked = upcoming[0]?.step.prose.includes("**Predict");
  const isAboutACut = /^cut power(,|$)|as synced$/.test(upcoming[0]?.step.text);
  return Boolean(frame && !free && position === furthest && isAsked && isAboutACut);
}

function veil(run) {
  const peek = () => {
    run.furthest++;
    run.onChange();
  };
  return el(
    "span.stake",
    "What would a cut leave? Predict first, or ",
    el("button.link", { onclick: peek }, "peek"),
    ".",
  );
}

function stake({ engine, commits, afterCut }) {
  const loses = engine.state === "power-cut" ? "The cut lost" : "A power cut now would lose";
  if (engine.state === "cannot-start") {
    return el("span.stake", "The step's output says why.");
  } else if (afterCut.reach.end === null) {
    return el("span.stake", "This directory recovers from an archive.");
  } else if (afterCut.reach.refused) {
    return el(
      "b.stake.bad",
      { title: afterCut.reach.reason },
      "After a cut, recovery would refuse this log as damaged.",
    );
  } else if (commits.broken > 0) {
    return el("b.stake.bad", `${loses} ${count(commits.broken, "acknowledged commit")}.`);
  } else if (commits.lost > 0) {
    return el("b.stake.warn", `${loses} ${count(commits.lost, "commit")} not yet promised as durable.`);
  }
  return el("span.stake", `${loses} no commit from the log.`);
}
