import { byId, el, fill } from "../js/dom.js";
import { count } from "../js/format.js";
import { derails } from "../js/run.js";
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
  const now = { run, frame: run.frame, last: upcoming.at(-1), isAtEnd, free: run.free };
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

export function stepOf({ text, output, failed, standing, expected, story, background }) {
  const [, connection, rest] = /^((?:time )?\w+> )?(.*)$/s.exec(text);
  const isUnmet = standing !== "passed" && expected.length > 0;
  return el(
    "div.step",
    el("pre.command", connection && el("span.who", connection), rest.replaceAll("\n> ", "\n")),
    output.length > 0 && outputOf(output, failed),
    background.map((words) => el("pre.output.failed", words)),
    isUnmet && el("pre.output.unmet", `The file expects instead:\n${expected.join("\n")}`),
    story.length > 0 && el("details.output", { open: standing === "derailed" }, el("summary", "Why?"), el("pre", story.join("\n"))),
  );
}

/** Wrapping would scramble columns. So a query's cells wrap each by itself, and other columns shrink to fit. */
function outputOf(lines, failed) {
  if (!failed && /^-+(\+-+)+$/.test(lines[1])) {
    const ends = [...lines[1].matchAll(/\+|$/g)].map(({ index }) => index);
    const row = (line, cell) => el("tr", ends.map((end, at) => el(cell, line.slice((ends[at - 1] ?? -1) + 1, end).trim())));
    if (lines.every((line, at) => at === 1 || line[ends[0]] === "|")) {
      return el("table.output", row(lines[0], "th"), lines.slice(2).map((line) => row(line, "td")));
    }
  }
  if (!failed && lines.some((line) => /\S {2}/.test(line))) {
    const fontSize = `clamp(0.6rem, ${160 / Math.max(...lines.map(({ length }) => length))}cqw, 0.82rem)`;
    return el("pre.output.columned", { style: { fontSize } }, lines.join("\n"));
  }
  return el(`pre.output.${failed ? "failed" : ""}`, lines.join("\n"));
}

function ending(run, { lessons }) {
  if (!run.free && derails(run.frame)) {
    const unplayed = run.length - run.frames.length;
    const rest = unplayed > 0 && ` As in the terminal, that leaves ${count(unplayed, "later step")} unplayed.`;
    return el("article.ending", el("p.bad", el("b", "The scenario fails here."), rest));
  }
  const later = lessons.filter(({ number }) => number > run.work.lesson);
  const isOnShortPath = lessons.some(({ number, onShortPath }) => onShortPath && number === run.work.lesson);
  const shortcut = isOnShortPath && later.find(({ onShortPath }) => onShortPath);
  const link = ({ number, title }, way) => el("a.onward", { href: `#lesson-${number}` }, `${way} ${number}: ${title} →`);
  return el(
    "article.ending",
    prose(run.closing),
    later.length > 0 && later[0] !== shortcut && link(later[0], "Lesson"),
    shortcut && link(shortcut, "On the short path, lesson"),
  );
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
