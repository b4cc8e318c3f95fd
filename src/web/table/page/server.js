// Talks to the server. The page keeps nothing that the server does not, so a reload or a sleep loses nothing.

/** @import {Command, State} from "./types.js" */
import { sleep } from "./dom.js";

const RETRY_MS = 700;
/** Between requests for news, when the server holds none because other tabs are waiting already. */
const SHORT_POLL_MS = 300;
/** Longer than the server holds a request for news. */
const PATIENCE_MS = 30_000;
const base = location.pathname.replace(/\/?$/, "/");

/** @typedef {"online" | "offline" | "closed"} Connection */

let version = 0;
/** @type {number | null | undefined} The game in the latest state, or `null` for the start screen. */
let deal;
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
 * @param {AbortController} [request]
 */
async function ask(path, options, request = new AbortController()) {
  const timer = setTimeout(() => request.abort(), PATIENCE_MS);
  try {
    const response = await fetch(base + path, { ...options, signal: request.signal });
    onConnection(response.ok ? "online" : response.status === 404 ? "closed" : "offline");
    const news = response.status === 200 ? await response.json() : null;
    if (news?.version > version) {
      version = news.version;
      answerRollCall(news.state);
      onState(news.state);
    }
    return response.ok || response.status === 400;
  } catch {
    if (!request.signal.aborted) onConnection("offline");
    return false;
  } finally {
    clearTimeout(timer);
  }
}

const join = () => send({ do: "join", proceeds: true });

/**
 * Between games, a seat whose page is silent goes back to the shared screen.
 * @param {State} state
 */
function answerRollCall({ game, isHost }) {
  const isNew = deal !== undefined && deal !== (game?.deal ?? null);
  deal = game?.deal ?? null;
  if (isNew && !isHost) void join();
}

/**
 * Sends a command until it is answered. One that arrives twice is obeyed once, since it names its position.
 * @param {Command} command
 */
export async function send(command) {
  while (!(await ask("do", { method: "POST", body: JSON.stringify(command) }))) await sleep(RETRY_MS);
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
  await join();
  for (;;) {
    const known = version;
    waiting = new AbortController();
    const isAnswered = await ask(`state?known=${known}&share=true`, {}, waiting);
    if (version === known && !waiting.signal.aborted) await sleep(isAnswered ? SHORT_POLL_MS : RETRY_MS);
  }
}
