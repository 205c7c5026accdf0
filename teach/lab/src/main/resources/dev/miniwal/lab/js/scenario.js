const HEADER = "miniwal scenario 1";
const INDENT = "    ";

export const PLAYGROUND = `${HEADER}

# Playground

This database is yours alone. For a start, try **Async commit**, **Cut the power** and **Recover**, or **Load** and
then **Checkpoint**. Each button adds a step, so you can go back, try another way, or save it all as a scenario.

To lose a commit as lesson 11 does, turn \`rename_frontier\` off under Switches and press **Hold a rename**. Then press
**Switch segment** and **Commit** until the log has passed the frontier, and cut the power. **Compare** then plays
the same steps with the safeguard on.

    disk speed small-cloud-disk
    set min_wal_size = 4MB
    set max_wal_size = 8MB
    start
    create ledger
    alice> create table notes (note text)
`;

const indent = (lines) => lines.map((line) => `${INDENT}${line}`.trimEnd() + "\n").join("");

const linesOf = (text, expected) => indent([...text.split("\n"), ...expected.map((line) => `| ${line}`)]);

/** The frames' steps as they were written, prose and all. */
export function sourceOf(frames) {
  const entry = ({ step }) => (step.prose && `\n${step.prose}\n\n`) + linesOf(step.text, step.expected);
  return `${HEADER}\n${frames.map(entry).join("")}`;
}

/** A scenario that expects what each step printed. It heals the disk, since a fault that never strikes would fail it. */
export function fileOf(frames) {
  const steps = frames.map(({ step }) => linesOf(step.text, step.output)).join("");
  return `${HEADER}\n\nSaved from the lab.\n\n${steps}${indent(frames.at(-1)?.faultPending ? ["heal disk"] : [])}`;
}

/** SQL of any number of lines, as a step. */
export function sqlStep(connection, sql) {
  return `${connection}> ${sql.split("\n").join("\n> ")}`;
}
