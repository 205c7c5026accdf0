import { byId, el, fill, offer, percent } from "../js/dom.js";
import { goOn, hasUnread } from "./story.js";

/** The steps worth a mark, most notable first: a sign, a name for its style, and how to tell one. */
const EVENTS = [
  ["✕", "bad", ({ step }) => step.failed || step.background.length > 0],
  ["↯", "bad", ({ operations }) => [...operations.first, ...operations.last].some(isCrash)],
  ["↻", "redo", ({ recovery }) => recovery !== null],
  ["●", "good", ({ latencies }) => latencies.length > 0],
];

const isCrash = ({ kind }) => kind === "kill" || kind === "power-cut";

export function showTimeline(run, takeOver) {
  const { frames, position } = run;
  Object.assign(byId("position"), {
    max: frames.length,
    value: position,
    ariaValueText: run.frame?.step.text ?? "the start",
    oninput: ({ target }) => run.goTo(target.valueAsNumber),
  });
  byId("count").textContent = `${run.busy ? "Working… " : ""}step ${position} of ${frames.length}`;
  pace("back", position > 0, () => run.back());
  const offerNext = () => {
    const next = pace("next", position < frames.length || hasUnread(), () => goOn(run));
    next.firstChild.textContent = hasUnread() ? "Read on " : "Run the next step ";
  };
  offerNext();
  byId("story").onscroll = offerNext;
  offer(byId("take-over"), !run.busy, takeOver).hidden = run.free;
  fill(
    byId("events"),
    frames.map((frame, index) => mark(run, frame, index + 1)),
  );
}

/** Unlike other buttons, these take every click, however quick. */
function pace(id, isPossible, action) {
  return Object.assign(byId(id), { ariaDisabled: !isPossible, onclick: isPossible ? action : null });
}

function mark(run, frame, position) {
  const [sign, style] = EVENTS.find(([, , isOne]) => isOne(frame)) ?? ["·", "plain"];
  const isPast = position <= run.furthest;
  const properties = {
    title: frame.step.text,
    style: { left: percent(position / run.frames.length) },
    onclick: () => run.goTo(position),
  };
  // What a step will do is for the learner to predict.
  return isPast || run.free ? el(`span.${style}`, properties, sign) : el("span.plain", properties, "·");
}
