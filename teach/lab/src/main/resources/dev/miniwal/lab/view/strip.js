import { byId, el, fill, mayMove, percent } from "../js/dom.js";
import { segmentLabel } from "../js/format.js";
import { isUp } from "../js/run.js";
import { browseRecords } from "./details.js";
import { keepInSight, marks, turnLabelsInward } from "./marks.js";
import { moveFiles, placesOfFiles } from "./motion.js";

const PAGE_BYTES = 8192;
const BLANK = -1;
const FEWEST_COLUMNS = 3;

const strip = byId("strip");
let shown = null;

/** The files of pg_wal in two rows, as they are seen and as a cut would leave them, with a column for each name. */
export function showStrip(frame) {
  if (frame === shown) return;
  shown = frame;
  const before = placesOfFiles(strip);
  const scrolled = strip.querySelector(".columns")?.scrollLeft ?? 0;
  const columns = el("div.columns", columnsOf(frame));
  fill(strip, rowHeads(frame), columns);
  columns.scrollLeft = scrolled;
  turnLabelsInward(columns);
  keepInSight(columns);
  if (frame && mayMove()) {
    moveFiles(strip, before, frame.renames);
  }
}

function rowHeads(frame) {
  return el(
    "div.heads",
    el("h2", "Segment files"),
    el(
      "div.head.seen",
      el("b", "Now"),
      isUp(frame) || !frame?.seen ? "as the program sees them" : "as a restart would find them",
    ),
    el("div.head.after-cut", el("b", "After a cut"), "only what is synced"),
  );
}

function columnsOf(frame) {
  if (!frame?.seen) {
    return el("p.empty", "There is no log yet. The first step that needs the database will make one.");
  }
  const { seen, afterCut } = frame;
  const slots = new Map([...seen.files, ...(afterCut?.files ?? [])].map((file) => [file.name, file]));
  const ordered = [...slots.values()];
  const { flush, insert, replay } = frame.engine.marks;
  for (const position of [flush, insert, replay].filter(Boolean)) {
    const slot = { segment: Math.floor(position / seen.segmentSize), timeline: seen.timeline };
    if (!ordered.some(({ segment, timeline }) => segment === slot.segment && timeline === slot.timeline)) {
      ordered.push(slot);
    }
  }
  ordered.sort((one, other) => one.segment - other.segment || one.timeline - other.timeline);
  const spare = Array.from({ length: FEWEST_COLUMNS - ordered.length }, () => el("div.column"));
  return [ordered.map((slot) => column(frame, slot, ordered)), spare];
}

function column(frame, slot, slots) {
  const { seen, afterCut } = frame;
  const find = (disk) => disk?.files.find(({ name }) => name === slot.name);
  const [now, later] = [find(seen), find(afterCut)];
  const isLatest = slots.findLast(({ segment }) => segment === slot.segment) === slot;
  return el(
    "div.column",
    now ? file("seen", now, seen, roleOf(frame, now)) : gap("seen", slot, later ? "gone" : "not made yet"),
    later
      ? file("after-cut", later, afterCut, now ? contrast(now, later) : "comes back", !now)
      : gap("after-cut", slot, now ? "lost" : "", Boolean(now)),
    isLatest && marks(frame, slot, slots),
  );
}

function roleOf({ seen, engine }, { segment, timeline, sparse, pages }) {
  const segmentAt = (position) => Math.floor(position / seen.segmentSize);
  const end = engine.marks.insert ?? engine.marks.replay ?? seen.reach.end;
  const old = pages.find(({ writtenFor }) => writtenFor !== BLANK && writtenFor !== segment);
  if (segment < segmentAt(seen.redo) || timeline < seen.timeline) return "old";
  if (end === null || segment < segmentAt(end)) return "needed";
  if (segment === segmentAt(end)) return "current";
  return old ? `old log of ${segmentLabel(old.writtenFor)}` : sparse ? "spare, sparse" : "spare";
}

function contrast(now, later) {
  return JSON.stringify(now.pages) === JSON.stringify(later.pages) ? "" : "less log";
}

function file(row, { name, segment, timeline, sparse, pages }, disk, caption, differs) {
  const misplaced = pages.find(({ writtenFor }) => writtenFor > segment);
  const kindOf = (writtenFor) => {
    if (writtenFor === BLANK) return sparse ? "hole" : "zeros";
    if (writtenFor === segment) return "log";
    return writtenFor < segment ? "stale" : "misplaced";
  };
  const bar = pages.map(({ writtenFor, count }) =>
    el(`i.pages.${kindOf(writtenFor)}`, { style: { width: percent((count * PAGE_BYTES) / disk.segmentSize) } }),
  );
  const label = `${disk.timeline > 1 || timeline > 1 ? `T${timeline} ` : ""}${segmentLabel(segment)}`;
  const words = misplaced ? `holds log of ${segmentLabel(misplaced.writtenFor)}` : caption;
  const tile = el(
    `${row === "seen" ? "button" : "div"}.file.${row}.${misplaced ? "wrong" : differs ? "differs" : ""}`,
    {
      title: `${name} ${words}`,
      onclick: row === "seen" ? () => browseRecords(timeline, segment * disk.segmentSize) : null,
    },
    el("span.caption", el("b", label), el("span", name.endsWith(".partial") ? "partial" : words)),
    el("span.bar", bar),
  );
  tile.dataset.key = `${row} ${name}`;
  return tile;
}

function gap(row, { segment }, caption, differs) {
  const words = el("span.caption", el("b", segmentLabel(segment)), el("span", caption));
  return el(`div.file.absent.${row}.${differs ? "differs" : ""}`, words);
}
