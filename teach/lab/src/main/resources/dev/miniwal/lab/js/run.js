import { sourceOf } from "./scenario.js";
import { ask, askOnce, Problem, release } from "./server.js";

const MOST_UNDOS = 10;
const NO_CUE = { hidden: [], tab: "" };

export const isUp = (frame) => frame?.engine.state === "running" || frame?.engine.state === "replaying";

/** Whether `miniwal run` would stop at a frame's step. */
export const derails = (frame) => frame?.step.standing === "derailed" || frame?.step.standing === "refused";

/**
 * A scenario being played: a frame for each step, and how many of them are shown. The server's bench is only a cache.
 * Runs repeat exactly, so the steps make another whenever it is gone, or has got ahead of a step back.
 */
export class Run {
  frames = [];
  position = 0;
  furthest = 0;
  closing = "";
  busy = false;
  /** The place that is to be shown once its frame has arrived. */
  target = null;
  /** How many steps the text has. A file is played only as far as it makes sense. */
  length = 0;
  #cues = [];
  #hasPeeked = false;
  #bench = null;

  /**
   * `work` is all that must be stored to make the run again: its `name` in the address, its `title` and its `text`. If
   * the user has the controls it is `free`, and has the text of its `opening` and the `earlier` texts to go back to.
   */
  constructor(work, onChange) {
    this.work = work;
    this.onChange = () => onChange(this);
  }

  get free() {
    return Boolean(this.work.free);
  }

  /** The frame after the last step shown. */
  get frame() {
    return this.frames[this.position - 1];
  }

  get past() {
    return this.frames.slice(0, this.position);
  }

  /** Every step up to the next prose, so that a prediction can be made with all of them in sight. */
  get upcoming() {
    const rest = this.frames.slice(this.position);
    const end = rest.findIndex((frame, place) => place > 0 && frame.step.prose !== "");
    return end < 0 ? rest : rest.slice(0, end);
  }

  /** What the lesson asks for at this place. */
  get cue() {
    return (!this.free && this.#cues[this.position]) || NO_CUE;
  }

  hides(part) {
    return !this.#hasPeeked && this.cue.hidden.includes(part);
  }

  peek() {
    this.#hasPeeked = true;
    this.onChange();
  }

  goTo(position) {
    this.target = null;
    this.position = Math.max(0, Math.min(position, this.frames.length));
    this.furthest = Math.max(this.furthest, this.position);
    this.#hasPeeked &&= this.cue.hidden.length > 0;
    this.onChange();
  }

  /** Steps that show nothing are passed over together with the one after them, unless there is prose between. */
  forward() {
    let position = this.position + 1;
    while (this.#isPassedOver(position)) position++;
    this.goTo(position);
  }

  back() {
    let position = this.position - 1;
    while (this.#isPassedOver(position)) position--;
    this.goTo(position);
  }

  #isPassedOver(position) {
    const [frame, next] = [this.frames[position - 1], this.frames[position]];
    const isQuiet = frame && frame.step.output.length + frame.step.background.length + frame.operations.first.length === 0;
    return isQuiet && next?.step.prose === "";
  }

  /** Plays a whole scenario, given as text or as a file, and shows a place in it. Nothing changes if it is no scenario. */
  load(scenario, target, onOpened) {
    return this.#whileBusy(async () => {
      try {
        for await (const { opened, frame } of ask("POST", "benches", scenario)) {
          if (opened) {
            this.#begin(opened, target);
            onOpened?.();
            continue;
          }
          this.frames.push(frame);
          if (this.frames.length === this.target) this.goTo(this.target);
          else this.onChange();
          if (!this.free && derails(frame)) break;
        }
      } finally {
        if (this.target !== null) this.goTo(this.target);
      }
    });
  }

  #begin({ bench, text, steps, cues, closing }, target) {
    this.release();
    this.#bench = Promise.resolve(bench);
    this.#cues = cues;
    this.work = { ...this.work, text };
    Object.assign(this, { frames: [], position: 0, length: steps, closing, target: target || null });
  }

  /** Gives the user the controls, from the step shown. Work that had the name before can be had back with `undo`. */
  takeOver(name, before) {
    const text = sourceOf(this.past);
    const earlier = before ? [...before.earlier, before.text].slice(-MOST_UNDOS) : [];
    this.work = { name, title: this.work.title, text, free: true, opening: text, earlier };
    Object.assign(this, { closing: "", frames: this.past, length: this.position });
  }

  /**
   * Plays more steps after the one shown, in place of any that came after it, and gives the count of those. If a step
   * is refused, all is as it was.
   */
  extend(steps) {
    const { frames, position } = this;
    return this.#whileBusy(async () => {
      try {
        await this.#onBench(this.past, (bench) => this.#append(bench, frames.slice(0, position), steps));
      } catch (failure) {
        if (this.frames !== frames) this.release();
        Object.assign(this, { frames, position });
        throw failure;
      }
      const dropped = this.length - position;
      this.work = { ...(dropped > 0 ? this.#withUndo() : this.work), text: sourceOf(this.frames) };
      this.length = this.frames.length;
      return dropped;
    });
  }

  async #append(bench, frames, steps) {
    for await (const { frame, gone } of ask("POST", `benches/${bench}/steps/${frames.length}`, steps.join("\n"))) {
      if (gone) return false;
      this.frames = frames;
      if (frame.step.standing === "refused") {
        throw new Problem(`"${frame.step.text}" was refused: ${frame.step.output.join(" ").replace("ERROR: ", "")}.`);
      }
      frames.push(frame);
      this.goTo(frames.length);
    }
    return true;
  }

  startOver() {
    const { earlier } = this.#withUndo();
    return this.load(this.work.opening, Infinity, () => (this.work = { ...this.work, earlier }));
  }

  /** Brings back the steps as they were before some were last dropped. */
  undo() {
    const { earlier } = this.work;
    return this.load(earlier.at(-1), Infinity, () => (this.work = { ...this.work, earlier: earlier.slice(0, -1) }));
  }

  #withUndo() {
    return { ...this.work, earlier: [...this.work.earlier, this.work.text].slice(-MOST_UNDOS) };
  }

  /** The frames of the steps shown, had one setting been different from the first step on. */
  async playedWith(name, value) {
    const frames = [];
    let bench;
    try {
      for await (const { opened, frame } of ask("POST", `benches/with/${name}=${value}`, sourceOf(this.past))) {
        if (opened) bench = opened.bench;
        else frames.push(frame);
      }
      return frames;
    } finally {
      if (bench) release(bench);
    }
  }

  /** A page of the records that are in the files after the step shown. */
  records(timeline, from) {
    const step = Math.max(0, this.position - 1);
    return this.#onBench(this.frames, async (bench) => {
      return (await askOnce("GET", `benches/${bench}/steps/${step}/timelines/${timeline}/records/${from}`)).page;
    });
  }

  /** The tables' pages that are in the files after the step shown. */
  pages() {
    const step = Math.max(0, this.position - 1);
    return this.#onBench(this.frames, async (bench) => {
      return (await askOnce("GET", `benches/${bench}/steps/${step}/pages`)).tables;
    });
  }

  /** Frees the bench, which also ends any steps that it has yet to play. */
  release() {
    this.#bench?.then(release, () => {});
    this.#bench = null;
  }

  async #whileBusy(task) {
    this.busy = true;
    this.onChange();
    try {
      return await task();
    } finally {
      this.busy = false;
      this.onChange();
    }
  }

  /** The task gives nothing if the bench is gone, and then gets one more try on a new one that has played the frames. */
  async #onBench(frames, task) {
    for (let tries = 0; tries < 2; tries++) {
      const bench = (this.#bench ??= this.#rebuild(frames));
      const result = await task(await bench);
      if (result) return result;
      if (this.#bench === bench) this.#bench = null;
    }
    throw new Problem("Too many tabs are busy at once. Try again.");
  }

  async #rebuild(frames) {
    try {
      let bench;
      for await (const { opened } of ask("POST", "benches", sourceOf(frames))) bench ??= opened.bench;
      return bench;
    } catch (failure) {
      this.#bench = null;
      throw failure;
    }
  }
}
