import { byId, el, fill } from "../js/dom.js";
import { lsn } from "../js/format.js";
import { isUp } from "../js/run.js";
import { browseRecords } from "./details.js";

/** A record goes through these from right to left. Each ends at the position that is named here. */
const PLACES = [
  { place: "flushed", mark: "flush", words: "Flushed, so trusted to be on disk" },
  { place: "written", mark: "write", words: "In the page cache" },
  { place: "in-memory", mark: "insert", words: "In the log's buffers" },
];

let shown = null;

/** The end of the log, magnified until its records can be seen. */
export function showTail(frame) {
  if (frame === shown) return;
  shown = frame;
  const crash = isUp(frame) || !frame ? "a cut" : "a restart";
  fill(
    byId("tail"),
    el("div.heads", el("h2", "Last records"), el("div.head", `✓ survives ${crash}`, el("br"), "✕ does not")),
    el(
      "div.places",
      PLACES.map((place) => zone(frame, place)),
    ),
  );
}

function zone(frame, { place, mark, words }) {
  const runs = frame?.tail.filter((run) => run.place === place) ?? [];
  const position = frame?.engine.marks[mark];
  return el(
    `div.place.${place}`,
    el("div.flag", el("b", mark), " ", position ? lsn(position) : "–"),
    el(
      "div.chips",
      runs.map((run) => chip(frame, run)),
    ),
    el("div.where", words),
  );
}

function chip({ seen }, { start, count, type, owner, place, survives }) {
  const isInAFile = seen?.files.some(({ segment }) => segment === Math.floor(start / seen.segmentSize));
  const canBeRead = isInAFile && place !== "in-memory";
  return el(
    `${canBeRead ? "button" : "div"}.chip.${survives ? "kept" : "lost"}.${type === "COMMIT" ? "commit" : ""}`,
    { title: `${type} at ${lsn(start)}`, onclick: canBeRead ? () => browseRecords(seen.timeline, start) : null },
    el("b", type.replace("CHECKPOINT_", "CKPT "), count > 1 && el("small", ` ×${count}`)),
    el("span", el("span.fate", survives ? "✓ " : "✕ "), owner),
  );
}
