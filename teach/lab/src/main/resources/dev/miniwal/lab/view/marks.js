import { el, percent } from "../js/dom.js";
import { lsn } from "../js/format.js";

/** The positions that fall in one column. They are often too close to tell apart, so each side shares a label. */
export function marks({ seen, engine }, { segment }, slots) {
  const { frontier, ...ends } = engine.marks;
  const shareOf = (position) => position / seen.segmentSize - segment;
  const isHere = (position) => Math.floor(shareOf(position)) === 0;
  const pin = (style, label, position) =>
    el(
      `span.mark.${style}`,
      { title: lsn(position), style: { left: percent(shareOf(position)) } },
      label && el("span", label),
    );
  const pins = (style, positions) => {
    const here = positions.filter(([, position]) => isHere(position)).sort(([, one], [, other]) => one - other);
    const label = here.map(([name]) => name).join(" · ");
    return here.map(([, position], place) => pin(style, place === here.length - 1 && label, position));
  };
  const keepers = Object.entries(engine.slots).map(([name, position]) => [`slot ${name}`, position]);
  const isFirst = slots[0].segment === segment;
  return [
    pins("end", Object.entries(ends)),
    pins("redo", [["redo", seen.redo], ...keepers]),
    shareOf(frontier) === 1 && el("span.frontier", el("span", "frontier")),
    shareOf(frontier) <= 0 && isFirst && el("span.frontier.before", el("span", "frontier")),
  ];
}

/** A label stands to the right of its mark, unless it would leave its column and there is room on the left. */
export function turnLabelsInward(columns) {
  for (const label of columns.querySelectorAll(".mark span")) {
    const mark = label.parentElement;
    const column = mark.parentElement;
    const sticksOut = mark.offsetLeft + label.offsetWidth > column.offsetWidth;
    const hasRoom = mark.offsetLeft > column.offsetWidth / 4 && column.offsetLeft + mark.offsetLeft > label.offsetWidth;
    mark.classList.toggle("leftward", sticksOut && hasRoom);
  }
}

export function keepInSight(columns) {
  const end = [...columns.querySelectorAll(".mark")].at(-1)?.parentElement;
  const left = end ? end.offsetLeft - columns.scrollLeft : 0;
  if (left < 0 || left + end?.offsetWidth > columns.clientWidth) {
    columns.scrollLeft = end.offsetLeft - columns.clientWidth * 0.4;
  }
}
