// The Run and Cancel buttons and the switch of profile.
import { annotate, editor } from "./editor.js";
import { choose, showChosen } from "./gallery.js";
import { ask, byId, setStatus, show } from "./page.js";

/** The name of the run under way, or empty. */
let job = "";
/** The same for the estimate that follows a mark. */
let estimating = "";
const result = byId("result");

/** @param {string} name */
function setJob(name) {
  job = name;
  result.ariaBusy = String(name !== "");
  byId("cancel").hidden = name === "";
}

function cancel() {
  for (const name of [job, estimating]) if (name) ask("cancel", { job: name }).catch(setStatus);
  estimating = "";
  setJob("");
}

/** @param {unknown} error */
function showFailure(error) {
  const message = document.createElement("pre");
  message.className = "message";
  message.textContent = error instanceof Error ? error.message : String(error);
  result.replaceChildren(message);
  annotate();
}

/**
 * Stays with the picture that was on show, unless another has more to say.
 * @param {string} html
 * @param {boolean} comparing The code is the same, and only the profile differs.
 */
function showResult(html, comparing) {
  const chosen = () => result.querySelector('.chip[aria-pressed="true"]');
  const before = chosen()?.textContent;
  show(result, html);
  annotate();
  const same = [...result.querySelectorAll(".chip")].find((chip) => chip.textContent === before);
  if (same && (comparing || !chosen()?.classList.contains("amiss"))) choose(same);
  else showChosen();
}

/** @param {Record<string, string>} request The one that was just marked. */
async function showEstimate(request) {
  const place = /** @type {HTMLElement} */ (result.querySelector(".speed-place"));
  place.textContent = "Estimating the time…";
  estimating = request.job;
  try {
    const answer = await ask("estimate", request);
    show(place, answer.html ?? "");
    if (answer.fastest) byId("fastest").textContent = answer.fastest;
  } catch (error) {
    place.replaceChildren();
    throw error;
  } finally {
    if (estimating === request.job) estimating = "";
  }
}

/**
 * @param {string} action
 * @param {() => Promise<Record<string, string>>} prepare Gives the fields that the page adds.
 * @param {(answer: Record<string, string>) => void} finish
 */
export function connectRunner(action, prepare, finish) {
  async function run(comparing = false) {
    cancel();
    const mine = crypto.randomUUID();
    setJob(mine);
    const profile = /** @type {HTMLInputElement} */ (document.querySelector("[name=profile]:checked")).value;
    /** @type {Record<string, string>} */
    let answer = {};
    /** @type {Record<string, string>} */
    let request = {};
    try {
      request = { ...(await prepare()), text: editor.getValue(), profile, job: mine };
      if (job === mine) answer = await ask(action, request);
      if (job === mine && answer.html) showResult(answer.html, comparing);
    } catch (error) {
      if (job === mine) showFailure(error);
    }
    if (job !== mine) return;
    setJob("");
    finish(answer);
    if (!comparing) result.scrollTop = 0;
    if (matchMedia("(max-width: 60rem)").matches) result.scrollIntoView();
    if (answer.follow) showEstimate(request).catch(setStatus);
  }

  byId("run").addEventListener("click", () => run());
  byId("cancel").addEventListener("click", () => {
    cancel();
    setStatus("Cancelled");
    byId("run").focus();
  });
  document.querySelector(".switch")?.addEventListener("change", () => run(true));
  addEventListener("pagehide", cancel);
  addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    run();
  });
}
