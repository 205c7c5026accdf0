import { byId, el, fill, percent } from "../js/dom.js";
import { count, lsn } from "../js/format.js";

/** A bar for each machine, on one scale, so that a standby's lag shows as a gap. */
export function showMachines(frame) {
  const machines = frame?.machines ?? [];
  const running = machines.filter(({ role }) => role !== "down");
  const end = Math.max(...running.map(({ flushed }) => flushed));
  const lag = end - Math.min(...running.map(({ visible }) => visible));
  const share = (position) => percent(Math.max(0, 1 - (end - position) / Math.max(3 * lag, 1)));
  byId("machines").hidden = machines.length === 0;
  fill(
    byId("machines"),
    machines.map((machine) =>
      el(
        `div.machine.${machine.inUse ? "in-use" : ""}`,
        el("span", el("b", `${machine.inUse ? "▸ " : ""}${machine.name}`), ` ${machine.role}`),
        el(
          "span.bar",
          machine.role !== "down" && [
            el("i.received", { style: { width: share(machine.flushed) } }),
            el("i.visible", { style: { width: share(machine.visible) } }),
          ],
        ),
        el("span.words", wordsFor(machine, end)),
      ),
    ),
  );
}

function wordsFor({ role, flushed, visible }, end) {
  if (role === "down") return "";
  if (role === "primary") return `flushed to ${lsn(flushed)}`;
  const lacks = [
    flushed < end && `${count(end - flushed, "byte")} to come`,
    visible < flushed && `${count(flushed - visible, "byte")} to replay`,
  ].filter(Boolean);
  return lacks.length > 0 ? lacks.join(", ") : `replayed to ${lsn(visible)}`;
}
