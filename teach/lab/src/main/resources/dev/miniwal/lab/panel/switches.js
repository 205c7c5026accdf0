import { el, offer } from "../js/dom.js";
import { isUp } from "../js/run.js";
import { act } from "../view/controls.js";

export const safeguardsOff = (settings) => settings.disable_safeguards?.split(/[, ]+/).filter(Boolean) ?? [];

/** The value of `disable_safeguards` with one safeguard the other way. */
export const withFlipped = (off, name) => (off.includes(name) ? off.filter((each) => each !== name) : [...off, name]).join(",");

/** The settings and safeguards in force. Each change is a `set` step, which counts from the next start. */
export function switchesPanel({ run, catalogue }) {
  const values = run.frame?.settings ?? {};
  const set = (name, value) => {
    const step = `set ${name} = '${value}'`;
    act(run, isUp(run.frame) ? ["stop", step, "start"] : [step]);
  };
  const isLocked = !run.free || run.busy || !run.frame;
  const option = (id, label, isOn, change) =>
    offer(el("button", { id, ariaPressed: isOn }, label), !isLocked, change);

  const setting = ({ name, description, choices }) => {
    const all = [...new Set([...choices, values[name]])].filter(Boolean);
    const options = all.map((value) =>
      option(`${name}-${value}`, value, value === values[name], () => value !== values[name] && set(name, value)),
    );
    return el(
      "div.switch",
      { title: description, role: "group", ariaLabel: name },
      el("code", name),
      el("span", options),
    );
  };

  const off = safeguardsOff(values);
  const safeguard = (name) => {
    const isOn = !off.includes(name);
    const toggle = () => set("disable_safeguards", withFlipped(off, name));
    const lesson = catalogue.lessons.find(({ text }) => new RegExp(`disable_safeguards = .*${name}`).test(text));
    const title = lesson ? `Lesson ${lesson.number} shows what it prevents` : "";
    return Object.assign(option(name, `${isOn ? "✓" : "✕"} ${name}`, isOn, toggle), { title });
  };

  const how = run.free ? " A change restarts the database." : " Take over to change them, or use Compare.";
  return el(
    "div.halves",
    el("div", el("p.lead", el("b", "Settings."), how), catalogue.switches.map(setting)),
    el("div", el("p.lead", el("b", "Safeguards.")), el("div.safeguards", catalogue.safeguards.map(safeguard))),
  );
}
