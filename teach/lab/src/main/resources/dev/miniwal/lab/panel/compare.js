import { el, fill, offer } from "../js/dom.js";
import { report } from "../js/problem.js";
import { stakeOf, stateOf, troubleOf } from "../view/status.js";
import { stepOf } from "../view/story.js";
import { safeguardsOff, withFlipped } from "./switches.js";

const MOST_STEPS = 2;

/** The latest comparison that ended at each frame. */
const played = new WeakMap();

/** Plays the steps so far again from the start, with one switch changed, and sets the two endings side by side. */
export function comparePanel({ run, catalogue }) {
  const { frame, past } = run;
  if (!frame) return el("p.empty", "Once some steps have run, they can be played again here with a switch changed.");
  const changes = changesOf(frame.settings, catalogue);
  const options = changes.map(({ label }) => el("option", { selected: label === played.get(frame)?.label }, label));
  const choice = el("select", { id: "change", ariaLabel: "The switch to change" }, options);
  const endings = el("div.halves.endings");
  const draw = () => fill(endings, played.has(frame) && bothEndings(past, played.get(frame)));
  const playAgain = async () => {
    const { label, name, value } = changes[choice.selectedIndex];
    fill(endings, el("p.faint", "Playing…"));
    await run.playedWith(name, value).then((frames) => played.set(frame, { label, frames }), report);
    draw();
  };
  draw();
  const button = offer(el("button.primary", "Play again"), true, playAgain);
  return [el("p.lead.choice", "The same steps from the start, with", choice, button), endings];
}

/** A safeguard that is off comes first, as it is the likeliest to be wanted. */
function changesOf(settings, { safeguards, switches }) {
  const off = safeguardsOff(settings);
  const flip = (name) => ({
    label: `${name} ${off.includes(name) ? "on" : "off"}`,
    name: "disable_safeguards",
    value: withFlipped(off, name),
  });
  const others = ({ name, choices }) =>
    choices.filter((value) => value !== settings[name]).map((value) => ({ label: `${name} = ${value}`, name, value }));
  const known = off.filter((name) => safeguards.includes(name));
  return [...known.map(flip), ...switches.flatMap(others), ...safeguards.filter((name) => !off.includes(name)).map(flip)];
}

/** Each shows the last steps that printed something else, or failing that the last that printed anything. */
function bothEndings(ours, { label, frames: theirs }) {
  const places = [...ours.keys()].filter((place) => ours[place].step.output.length + theirs[place].step.output.length > 0);
  const differing = places.filter((place) => `${ours[place].step.output}` !== `${theirs[place].step.output}`);
  const shown = differing.length > 0 ? differing.slice(-MOST_STEPS) : places.slice(-1);
  const ending = (title, frames) =>
    el(
      "section.ending",
      el("p", el("b", title), " ", stateOf(frames.at(-1))),
      el("p", stakeOf(frames.at(-1)), " ", troubleOf(frames.at(-1))),
      shown.map((place) => stepOf({ ...frames[place].step, standing: "passed", story: [] })),
    );
  return [ending("As played", ours), ending(`With ${label}`, theirs)];
}
