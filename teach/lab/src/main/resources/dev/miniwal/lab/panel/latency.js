import { el, percent } from "../js/dom.js";
import { millis } from "../js/format.js";

const MOST_BARS = 80;
const MOST_LABELS = 12;

/** A bar for each of the last commits, as tall as the disk's time from its COMMIT record to its return. */
export function latencyPanel({ run }) {
  const commits = run.past
    .flatMap(({ latencies }, place) => latencies.map((commit) => ({ ...commit, step: place + 1 })))
    .slice(-MOST_BARS);
  if (commits.length === 0) {
    return el("p.empty", "Each commit will get a bar here, as tall as the time that it waited.");
  }
  const sorted = commits.map(({ nanos }) => nanos).sort((one, other) => one - other);
  const [median, longest] = [sorted[sorted.length >> 1], sorted.at(-1)];
  const top = roundUp(longest);
  const speed = run.past.findLast(({ step }) => step.text.startsWith("disk speed "))?.step.text.slice(11) ?? "free";
  const hint =
    run.free && !commits.some(({ stalled }) => stalled) && " For a stall, turn wal_preallocate off and load.";
  return el(
    "figure.stack",
    el(
      "figcaption.lead",
      el("b", "Disk time of each commit, modelled"),
      speed === "free" ? " on a disk that takes no time" : ` on ${speed}`,
      `: median ${millis(median)}, longest ${millis(longest)}.`,
      hint,
    ),
    el(
      "div.chart",
      [0, 0.5, 1].map((share) =>
        el("span.rule", { style: { bottom: percent(share) } }, el("span", `${(share * top) / 1e6} ms`)),
      ),
      commits.map((commit) => bar(commit, top, commits.length <= MOST_LABELS)),
    ),
    el(
      "ul.legend",
      el("li", el("i.commit"), "waited for its flush"),
      el("li", el("i.commit.stalled"), "also waited for a new segment"),
      el("li", el("i.commit.early"), "asynchronous"),
    ),
  );
}

/** To a round number that halves well, and a millisecond at least. */
function roundUp(nanos) {
  const power = 10 ** Math.floor(Math.log10(Math.max(nanos, 1e6)));
  return power * [1, 2, 3, 4, 6, 8, 10].find((factor) => factor * power >= nanos);
}

function bar({ owner, nanos, synchronous, stalled, step }, top, isLabelled) {
  const words = `${owner}, step ${step}:  ${millis(nanos)}${stalled ? ", stalled" : ""}`;
  return el(
    `i.commit.${stalled ? "stalled" : synchronous ? "" : "early"}`,
    { title: words, role: "img", ariaLabel: words, style: { height: percent(nanos / top) } },
    (stalled || isLabelled) && el("span", millis(nanos)),
    isLabelled && el("small", `step ${step}`),
  );
}
