// Follows the class's question, and sends this browser's answers. An answer is kept until the server has
// it, so a reload, a sleep or a cut loses none; the server counts each browser once, so a repeat is safe.
import { Sheet } from "../web/sheet.js";
import { storeOf } from "../web/storage.js";

const POLL_MS = 1000;
const PATIENCE_MS = 8000;
const UNSENT = `dagviz-unsent:${location.pathname}`;
const AGAIN_LATER = [429, 500, 502, 503, 504];

const phoneStore = storeOf("localStorage");
const element = (id) => document.getElementById(id);
let view = { stamp: "", round: "" };
let turn = Promise.resolve();

const sheet = new Sheet(element("sheet"), act, phoneStore, "join/data.csv");

// One request at a time, so that answers arrive in the order in which they were given.
const inTurn = (work) => (turn = turn.then(work).catch(reportError));

function say(problem) {
  element("connection").hidden = !problem;
  element("connection").textContent = problem;
}

// Returns whether the server dealt with it, for better or worse.
async function request(path, action) {
  const post = action && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(action) };
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), PATIENCE_MS);
  let response, reply;
  try {
    response = await fetch(`join/${path}`, { ...post, signal: stop.signal });
    reply = response.status === 204 ? null : await response.json();
  } catch {
    say("The server cannot be reached. Trying again…");
    return false;
  } finally {
    clearTimeout(timer);
  }
  const waiting = AGAIN_LATER.includes(response.status) || response.status === 403;
  say(waiting ? reply.refusal : "");
  if (response.ok && reply) show(reply);
  else if (reply && !waiting) sheet.refuse(reply.refusal);
  return !waiting;
}

function show(next) {
  if (next.round !== view.round) scrollTo(0, 0);
  view = next;
  element("waiting").hidden = Boolean(view.round);
  element("sheet").hidden = !view.round;
  if (view.round) sheet.update(next);
}

async function sendUnsent() {
  const unsent = phoneStore.getItem(UNSENT);
  if (!unsent) return;
  const action = JSON.parse(unsent);
  if (action.round === view.round) sheet.sending(action.answer);
  if (!(await request("act", action)) || phoneStore.getItem(UNSENT) !== unsent) return;
  phoneStore.removeItem(UNSENT);
  sheet.sending(null);
}

function act(what) {
  const action = { ...what, round: view.round };
  if (!("answer" in what)) {
    return inTurn(async () => (await request("act", action)) || sheet.refuse("That did not reach the server. Try again."));
  }
  phoneStore.setItem(UNSENT, JSON.stringify(action));
  sheet.sending(what.answer);
  return inTurn(sendUnsent);
}

async function follow() {
  await inTurn(async () => {
    await request(`view?known=${view.stamp}`);
    await sendUnsent();
  });
  setTimeout(follow, POLL_MS);
}

follow();
