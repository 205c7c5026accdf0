import { scenarioOf } from "./scenario.js";
import { ask, askOnce, Problem, release } from "./server.js";

export const isUp = (frame) => frame?.engine.state === "running" || frame?.engine.state === "replaying";

/**
 * A scenario being played: a frame for each step, and how many of them are shown. The server's bench is only a cache.
 * Runs repeat exactly, so the steps make another whenever it is gone, or has got ahead of a step back.
 */
export class Run {
  frames = [];
  position = 0;
  furthest = 0;
  closing = "";
  /** Whether the user has the controls, as in the playground. */
  free = false;
  busy = false;
  #bench = null;

  constructor(title, onChange) {
    this.title = title;
    this.onChange = onChange;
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

  goTo(position) {
    this.position = Math.max(0, Math.min(position, this.frames.length));
    this.furthest = Math.max(this.furthest, this.position);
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
    const isQuiet = frame && frame.step.output.length === 0 && frame.operations.first.length === 0;
    return isQuiet && next?.step.prose === "";
  }

  /** Plays a whole scenario, given as text or as a file. */
  load(scenario) {
    return this.#work(async () => {
      for await (const { opened, frame } of ask("POST", "benches", scenario)) {
        if (opened) {
          this.#bench = Promise.resolve(opened.bench);
          this.closing = opened.closing;
        } else {
          this.#add(frame);
        }
      }
    });
  }

  /** Gives the user the controls, from the step shown. */
  takeOver() {
    Object.assign(this, { free: true, closing: "", frames: this.past });
    this.onChange();
  }

  /** Plays more steps after the one shown, in place of any that came after it. */
  extend(steps) {
    this.frames = this.past;
    return this.#work(() =>
      this.#onBench(async (bench) => {
        const path = `benches/${bench}/steps/${this.frames.length}`;
        for await (const { frame, gone } of ask("POST", path, steps.join("\n"))) {
          if (gone) return false;
          this.#add(frame);
        }
        return true;
      }),
    );
  }

  /** A page of the records that are in the files after the step shown. */
  records(timeline, from) {
    return this.#onBench(async (bench) => {
      const path = `benches/${bench}/steps/${Math.max(0, this.position - 1)}/timelines/${timeline}/records/${from}`;
      return (await askOnce("GET", path)).page;
    });
  }

  /** Frees the bench, which also ends any steps that it has yet to play. */
  release() {
    this.#bench?.then(release, () => {});
    this.#bench = null;
  }

  #add(frame) {
    this.frames.push(frame);
    this.position = this.free ? this.frames.length : this.position;
    this.onChange();
  }

  async #work(task) {
    this.busy = true;
    this.onChange();
    try {
      await task();
    } finally {
      this.busy = false;
      this.onChange();
    }
  }

  /** The task gives nothing if the bench is gone, and then gets one more try on a new one. */
  async #onBench(task) {
    for (let tries = 0; tries < 2; tries++) {
      const bench = (this.#bench ??= this.#rebuild());
      const result = await task(await bench);
      if (result) return result;
      if (this.#bench === bench) this.#bench = null;
    }
    throw new Problem("Too many tabs are busy at once. Try again.");
  }

  async #rebuild() {
    try {
      let bench;
      for await (const { opened } of ask("POST", "benches", scenarioOf(this.frames))) bench ??= opened.bench;
      return bench;
    } catch (failure) {
      this.#bench = null;
      throw failure;
    }
  }
}
