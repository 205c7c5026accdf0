/** The address names a run and a step in it, as in `#lesson-11/22`. With neither, it is the list of lessons. */
export function readAddress() {
  const [name, step] = location.hash.slice(1).split("/");
  return { name, step: /^\d+$/.test(step) ? Number(step) : null };
}

/** A step takes no place in the history, so that Back leaves the run, and Forward returns to where it was left. */
export function noteStep({ work, frames, target, position }) {
  const { name, step } = readAddress();
  const hasArrived = frames.length > 0 && target === null;
  if (hasArrived && name === work.name && step !== position) {
    history.replaceState(null, "", `#${name}/${position}`);
  }
}

export function enter({ work }) {
  history.pushState(null, "", `#${work.name}`);
}
