import { byId } from "./dom.js";

const HEARTBEAT_MILLIS = 3000;

/** Something to tell the user: a mistake, or a limit. */
export class Problem extends Error {}

/** The server does not answer. Its banner is up by the time that this is thrown. */
export class Lost extends Error {}

/** Makes a request, and yields each line of JSON as it arrives. */
export async function* ask(method, path, body) {
  const response = await reach(fetch(`api/${path}`, { method, body }));
  if (!response.ok) {
    throw new Problem(await reach(response.text()));
  }
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reach(reader.read()); !piece.done; piece = await reach(reader.read())) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    for (const message of lines.map((line) => JSON.parse(line))) {
      if (message.problem) {
        throw new Problem(message.problem);
      }
      yield message;
    }
  }
}

export async function askOnce(method, path) {
  let answer;
  for await (answer of ask(method, path));
  return answer;
}

async function reach(promise) {
  try {
    const result = await promise;
    byId("lost").hidden = true;
    return result;
  } catch (cause) {
    byId("lost").hidden = false;
    throw new Lost("the server is gone", { cause });
  }
}

/** Lets go of a bench. It works while the page is closing, and nothing depends on its success. */
export function release(bench) {
  fetch(`api/benches/${bench}`, { method: "DELETE", keepalive: true }).catch(() => {});
}

/** Shows a lost server as lost, and a returned one as back, though the user does nothing. */
export function keepWatch() {
  setInterval(() => askOnce("GET", "alive").catch(() => {}), HEARTBEAT_MILLIS);
}
