// Talks to the server. The page keeps nothing that the server does not, so a reload or a sleep loses nothing.

/** @import {State} from "./types.js" */
import { sleep } from "./dom.js";

const RETRY_MS = 700;
/** Longer than the server holds a request for news. */
const PATIENCE_MS = 30_000;
const base = location.pathname.replace(/\/?$/, "/");

/** @typedef {"online" | "offline" | "closed"} Connection */

let version = 0;
/** @type {(state: State) => void} */
let onState = () => {};
/** @type {(connection: Connection) => void} */
let onConnection = () => {};

/** @param {string} image */
export const addressOf = (image) => base + image;

/**
 * Whether the server answered.
 * @param {string} path
 * @param {RequestInit} options
 */
async function ask(path, options) {
  try {
    const response = await fetch(base + path, options);
    onConnection(response.ok ? "online" : response.status === 404 ? "closed" : "offline");
    const news = response.status === 200 ? await response.json() : null;
    if (news?.version > version) {
      version = news.version;
      onState(news.state);
    }
    return response.ok || response.status === 400;
  } catch (error) {
    if (!(error instanceof DOMException)) onConnection("offline");
    return false;
  }
}

/**
 * Sends a command until it is answered. One that arrives twice is obeyed once, since it names its position.
 * @param {{do: string} & Record<string, unknown>} command
 */
export async function send(command) {
  const request = () => ({ method: "POST", body: JSON.stringify(command), signal: AbortSignal.timeout(PATIENCE_MS) });
  while (!(await ask("do", request()))) await sleep(RETRY_MS);
}

/**
 * @param {typeof onState} stateListener
 * @param {typeof onConnection} connectionListener
 */
export async function follow(stateListener, connectionListener) {
  [onState, onConnection] = [stateListener, connectionListener];
  let waiting = new AbortController();
  // A phone that wakes may be holding a request that died while it slept.
  document.addEventListener("visibilitychange", () => document.hidden || waiting.abort());
  await send({ do: "join" });
  for (;;) {
    const own = (waiting = new AbortController());
    const timer = setTimeout(() => own.abort(), PATIENCE_MS);
    const isAnswered = await ask(`state?known=${version}`, { signal: own.signal });
    clearTimeout(timer);
    if (!isAnswered && !own.signal.aborted) await sleep(RETRY_MS);
  }
}
