import { el, fill } from "../js/dom.js";
import { count, lsn } from "../js/format.js";
import { report } from "../js/problem.js";

const BYTES_PER_LINE = 8;

/** The records in the files, from a chosen place or else the end of the log, and the bytes of one. */
export function recordsPanel({ run, place }) {
  const seen = run.frame?.seen;
  if (!seen) {
    return el("p.empty", "There is no log yet.");
  }
  const panel = el("div.halves", el("p.empty", "Reading…"));
  const read = (timeline, from, isNewestWanted) =>
    run.records(timeline, from).then((page) => {
      showPage(panel, page, isNewestWanted, () => read(timeline, page.next, false));
    }, report);
  const latest = run.frame.tail.filter(({ place }) => place !== "in-memory").slice(-8);
  read(place?.timeline ?? seen.timeline, place?.from ?? latest[0]?.start ?? seen.redo, !place);
  return panel;
}

function showPage(panel, { records, next, endReason }, isNewestWanted, readOn) {
  const bytes = el("div.scrolls");
  const choose = (index) => {
    rows.forEach((each, place) => each.classList.toggle("chosen", place === index));
    fill(bytes, bytesOf(records[index]));
  };
  const rows = records.map(({ line }, index) => row(line, () => choose(index)));
  const more = next ? el("button", { onclick: readOn }, "Later records") : `The log ends here: ${endReason}.`;
  const list = el("div.scrolls", el("table.records", rows), el("p.faint", more));
  fill(panel, list, bytes);
  if (records.length > 0) {
    const index = isNewestWanted ? records.length - 1 : 0;
    choose(index);
    list.scrollTop = rows[index].offsetTop;
  }
}

function row({ start, type, description, imageLength }, onclick) {
  return el(
    "tr.choosable",
    { onclick },
    el("td", el("button.link", lsn(start))),
    el("td.verb", type),
    el("td.wide", { title: description }, imageLength > 0 && el("b.redo", "page image · "), description),
  );
}

function bytesOf({ line, parts }) {
  return [
    el("p.lead", el("b", line.type), ` at ${lsn(line.start)}, ${count(line.length, "byte")}. ${line.description}`),
    el(
      "table.bytes",
      parts.map(({ meaning, hex }) => el("tr", el("td", meaning), el("td", hexLines(hex)))),
    ),
  ];
}

function hexLines(hex) {
  return hex.match(new RegExp(`.{1,${2 * BYTES_PER_LINE}}`, "g")).map((line) => {
    const pairs = line.match(/../g);
    const letters = pairs.map((pair) => String.fromCharCode(parseInt(pair, 16))).join("");
    const hasWords = /[ -~]{4}/.test(letters);
    return el(
      "div",
      el("b", pairs.join(" ").padEnd(3 * BYTES_PER_LINE)),
      " ",
      hasWords && el("span.faint", letters.replace(/[^ -~]/g, "·")),
    );
  });
}
