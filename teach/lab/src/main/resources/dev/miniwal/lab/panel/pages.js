import { el, fill } from "../js/dom.js";
import { lsn } from "../js/format.js";
import { report } from "../js/problem.js";

/** The tables' leaves as their files hold them, each with its LSN and its row versions. */
export function pagesPanel({ run }) {
  if (!run.frame?.seen) {
    return el("p.empty", "There are no pages yet.");
  }
  const panel = el("div", el("p.empty", "Reading…"));
  run.pages().then(({ pages, more }) => {
    const note = more ? "Later pages are left out." : "A page that has changed only in memory shows as it was last written.";
    fill(panel, pages.length === 0 ? el("p.empty", "No table has a page in its file yet.") : [...pages.map(showPage), el("p.faint", note)]);
  }, report);
  return panel;
}

function showPage({ file, block, fault, lsn: position, versions }) {
  const state = fault ? `cannot be read: ${fault}.` : `has every change up to its LSN, ${lsn(position)}.`;
  return el("div", el("p.lead", el("b", `base/${file}, page ${block}`), ` ${state}`), el("table.records", versions.map(row)));
}

function row({ key, xmin, xmax, claim, text }) {
  return el(
    "tr",
    el("td", `key ${key}`),
    el("td", `xmin ${xmin}`),
    el("td", xmax === 0 ? "" : `xmax ${xmax} (${claim})`),
    el("td.wide", text),
  );
}
