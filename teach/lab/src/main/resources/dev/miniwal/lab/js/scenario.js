const HEADER = "miniwal scenario 1";
const INDENT = "    ";

export const PLAYGROUND = `${HEADER}

# Playground

This database is yours alone. For a start, try **Async commit**, **Cut the power** and **Recover**, or **Load** and
then **Checkpoint**. Each button adds a step, so you can go back, try another way, or save it all as a scenario.

To lose a commit as lesson 11 does, turn \`rename_frontier\` off under Switches and press **Hold a rename**. Then press
**Switch segment** and **Commit** until the log has passed the frontier, and cut the power.

    disk speed small-cloud-disk
    set min_wal_size = 4MB
    set max_wal_size = 8MB
    start
    create ledger
    alice> create table notes (note text)
`;

const indent = (lines) => lines.map((line) => `${INDENT}${line}`.trimEnd() + "\n").join("");

/** A scenario that plays the frames' steps again, and expects what each of them printed. */
export function scenarioOf(frames) {
  const steps = frames.flatMap(({ step }) => [...step.text.split("\n"), ...step.output.map((line) => `| ${line}`)]);
  return `${HEADER}\n\nSaved from the lab.\n\n${indent(steps)}`;
}

/** The same, fit for `miniwal run`, which fails a scenario that ends before a fault has struck. */
export function fileOf(frames) {
  return scenarioOf(frames) + indent(frames.at(-1)?.faultPending ? ["heal disk"] : []);
}

/** SQL of any number of lines, as a step. */
export function sqlStep(connection, sql) {
  return `${connection}> ${sql.split("\n").join("\n> ")}`;
}
