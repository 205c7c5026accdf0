import { notify } from "./problem.js";

const PREFIX = "work ";

/** Each tab has its own work. The browser also keeps the latest of each name, for when that tab has been closed. */
export function keep(work) {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(PREFIX + work.name, JSON.stringify(work));
  } catch {
    notify("The browser has no room to keep these steps, so a reload would lose them. Save them as a scenario.");
  }
}

/** The work of that name, or null. */
export function kept(name) {
  return JSON.parse(sessionStorage.getItem(PREFIX + name) ?? localStorage.getItem(PREFIX + name));
}

export function allKept() {
  const keys = new Set([...Object.keys(sessionStorage), ...Object.keys(localStorage)]);
  return [...keys].filter((key) => key.startsWith(PREFIX)).sort().map((key) => kept(key.slice(PREFIX.length)));
}
