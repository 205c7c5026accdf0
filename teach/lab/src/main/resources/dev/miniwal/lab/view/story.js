import { byId, el, fill } from "../js/dom.js";
import { prose } from "./prose.js";

const story = byId("story");
const entries = new WeakMap();
let shown = {};
/** Where a smooth scroll is heading. */
let destination = 0;

/** The prose and steps so far, and then the prose before the next step, which asks what that will do. */
export function showStory(run, catalogue) {
  const { upcoming } = run;
  const isAtEnd = !run.busy && upcoming.length === 0;
  const now = { frame: run.frame, last: upcoming.at(-1), isAtEnd, free: run.free };
  if (Object.keys(now).every((key) => now[key] === shown[key]) && run.frames.length > 0) {
    return;
  }
  const scrolled = story.scrollTop;
  const past = run.past.map((frame) => entryOf(frame, frame === run.frame ? "current" : "past"));
  const future = upcoming.map((frame) => entryOf(frame, "upcoming"));
  fill(story, past, future, isAtEnd && ending(run, catalogue));
  story.scrollTop = scrolled;
  reveal(past.at(-1));
  shown = now;
}

function entryOf(frame, time) {
  if (!entries.has(frame)) {
    entries.set(frame, el("article", prose(frame.step.prose), stepOf(frame.step)));
  }
  return Object.assign(entries.get(frame), { className: time });
}

function stepOf({ text, output, failed, unmet, story }) {
  const [, connection, rest] = /^((?:time )?\w+> )?(.*)$/s.exec(text);
  return el(
    "div.step",
    el("pre.command", connection && el("span.who", connection), rest.replaceAll("\n> ", "\n")),
    output.length > 0 && el(`pre.output.${failed ? "failed" : isTable(output) ? "table" : ""}`, output.join("\n")),
    unmet.length > 0 && el("pre.output.unmet", `The file expects instead:\n${unmet.join("\n")}`),
    story.length > 0 && el("details.output", el("summary", "Why?"), el("pre", story.join("\n"))),
  );
}

/** Wrapping would scramble columns. */
const isTable = (lines) => lines.some((line) => /-\+-|\S {2}/.test(line));

function ending(run, { lessons }) {
  const next = !run.free && lessons.find(({ number }) => number > run.lesson);
  const link = next && el("a.onward", { href: `#lesson-${next.number}` }, `Lesson ${next.number}: ${next.title} →`);
  return el("article.ending", prose(run.closing), link);
}

/** Scrolls as far as it can without losing the step that has just run. */
function reveal(current) {
  scrollTo(current ? current.lastChild.offsetTop - story.clientHeight / 12 : 0);
}

function scrollTo(top) {
  destination = top;
  story.scrollTo({ top });
}

/** Whether prose that comes before the next step is still out of sight. */
export function hasUnread() {
  const end = story.querySelector(".upcoming .step, .ending > :last-child");
  return (
    end !== null && end.offsetTop + end.offsetHeight / 2 > Math.max(story.scrollTop, destination) + story.clientHeight
  );
}

/** Goes on by a page of prose if there is more to read, so that no question is answered before it is seen. */
export function goOn(run) {
  if (hasUnread()) {
    scrollTo(Math.max(story.scrollTop, destination) + story.clientHeight * 0.8);
    run.onChange();
  } else {
    run.forward();
  }
}
