const hex = (number) => number.toString(16).toUpperCase();

export const lsn = (position) => `${hex(Math.floor(position / 2 ** 32))}/${hex(position % 2 ** 32)}`;

/** A segment's number as the end of its file's name shows it. */
export const segmentLabel = (segment) => hex(segment).padStart(2, "0");

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const millis = (nanos) => `${(nanos / 1e6).toFixed(nanos > 0 && nanos < 1e9 ? 1 : 0)} ms`;

/** Cuts each segment's name in a text down to the digits that differ. */
export const shorten = (text) =>
  text.replaceAll(
    /0000000(\w)0{8}0*(\w{2,})/g,
    (_, timeline, end) => `${timeline === "1" ? "" : `…${timeline}`}…${end}`,
  );

/** The items of an Excerpt, with whatever `gap` makes of the number left out. */
export function excerpt({ first, omitted, last }, item, gap) {
  return [...first.map(item), ...(omitted > 0 ? [gap(omitted)] : []), ...last.map(item)];
}
