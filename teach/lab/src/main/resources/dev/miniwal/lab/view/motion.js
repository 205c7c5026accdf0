const MOVE = { duration: 900, easing: "ease-in-out" };

export function placesOfFiles(strip) {
  const tiles = [...strip.querySelectorAll("[data-key]")];
  return new Map(tiles.map((tile) => [tile.dataset.key, tile.getBoundingClientRect().left]));
}

/** Slides each file from where it was. One that has been renamed hops over the others. */
export function moveFiles(strip, before, renames) {
  for (const tile of strip.querySelectorAll("[data-key]")) {
    const [row, name] = tile.dataset.key.split(" ");
    const renamedFrom = before.has(tile.dataset.key) ? undefined : before.get(`${row} ${renames[name]}`);
    const shift = (renamedFrom ?? before.get(tile.dataset.key)) - tile.getBoundingClientRect().left;
    if (renamedFrom !== undefined) {
      const hop = [`${shift}px 0`, `${shift / 2}px -2rem`, "0 0"];
      tile.animate({ translate: hop, zIndex: [3, 3] }, MOVE);
    } else if (Math.abs(shift) > 1) {
      tile.animate({ translate: [`${shift}px 0`, "0 0"] }, MOVE);
    }
  }
  if (strip.getAnimations({ subtree: true }).length > 0) {
    // A mark would point at nothing until its file has arrived.
    strip.querySelectorAll(".mark, .frontier").forEach((mark) => mark.animate({ opacity: [0, 0, 0, 1] }, MOVE));
  }
}
