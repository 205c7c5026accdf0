import { el } from "../js/dom.js";

const TERMS = [
  ["Segment", "One file of the log, shown by the end of its name. T2 means timeline 2."],
  ["After a cut", "The same files, if the power failed now and all that is not synced were lost."],
  ["insert", "Where the next record will go, in the database's own memory."],
  ["write", "How much of the log the operating system has. That much outlives a kill."],
  ["flush", "How much is synced to disk. That much outlives a power cut."],
  ["redo", "Where recovery would start to replay. A checkpoint moves it."],
  ["frontier", "Up to here, each file's name is durable. Beyond it, a cut could undo a name."],
  ["sync, datasync", "Both put a file's bytes on the disk. A datasync leaves out what a read does not need, like times."],
  ["keeping nothing", "Of a power cut: all that was not synced is lost. What was synced stays."],
  ["acknowledged", "Of a commit: it returned after its flush, so it is promised to last. An asynchronous one is not."],
  ["&", "After a step: it runs in the background, and the story goes on."],
  ["Check contract", "Compares the ledger's tables with what its clients were told. Your own tables are not checked."],
];

/** The picture's words, for someone who has yet to take the lessons. */
export function keyPanel() {
  return [
    el("p.lead", "How to read the picture. The lessons come to each of these in turn."),
    el(
      "dl.key",
      TERMS.map(([term, meaning]) => [el("dt", term), el("dd", meaning)]),
    ),
  ];
}
