// Sitting papers in the browser: every way of losing an answer or a mark, and what the page says.
import assert from "node:assert/strict";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Tab } from "./chromium.mjs";
import { startServer } from "./grader.mjs";

const server = await startServer();
const [tab, other] = [await Tab.open(server.origin), await Tab.open(server.origin)];
for (const each of [tab, other]) await each.visit(server.address);

const open = (paper, seed, where = tab) => where.visit(`${server.origin}/exams/${paper}.html?seed=${seed}`);
const fileOf = (name) => join(server.work, "exams", `${name}.txt`);
const field = (label) => `[name="${label}"]`;
const valueOf = (selector, where = tab) => where.run((selector) => document.querySelector(selector).value, selector);
const holds = (label, text, where = tab) =>
  where.until((selector, text) => document.querySelector(selector).value === text, field(label), text);
const markOf = (label) => `#mark-${label} input`;

/** In one step, as a page that looked meanwhile would find the file empty, and rightly say so. */
function saveElsewhere(name, text) {
  const draft = join(server.work, "draft");
  writeFileSync(draft, text);
  renameSync(draft, fileOf(name));
}

async function fill(selector, text, where = tab) {
  await where.click(selector);
  await where.press("a", { control: true });
  await where.type(text);
}

async function answer(label, text, where = tab) {
  await fill(field(label), text, where);
  await where.sees("#status", "Saved");
}

async function mark() {
  await tab.click("#mark");
  await tab.sees("#total", " of ");
}

/** A hidden tab does not look at the file, so the test decides when this one learns of a change. */
const stopFollowing = () => tab.run(() => Object.defineProperty(document, "hidden", { value: true }) && true);

async function leaveAndComeBack(meanwhile = () => {}) {
  // With this listener the browser loads the page anew, as it does when it is short of memory.
  await tab.run(() => addEventListener("unload", () => {}));
  await tab.visit(`${server.origin}/index.html`);
  await meanwhile();
  await tab.run(() => history.back());
  await tab.until(() => location.pathname.startsWith("/exams/") && document.readyState === "complete");
}

function step(name, action) {
  test(name, async () => {
    await action();
    assert.deepEqual([...tab.problems.splice(0), ...other.problems.splice(0)], []);
  });
}

step("each typed answer shows how it was read, and these two are right", async () => {
  await open("sample", 0);
  await answer("1a", "100/28");
  await tab.sees("#read-1a", "Read as 3.571429.");
  await answer("1b", "<b>5</b>");
  await tab.sees("#read-1b", "cannot be read");
  assert.equal(await tab.run(() => document.querySelector(".read b")), null);
  await answer("4a", "(2k+1)/(4k+3) ≈ 1/2");
  await tab.sees("#read-4a", "Read as (2k+1)/(4k+3), which is");
  const items = "1 2 3 4 5 6 7 8 9 10";
  await answer("2a", `S1: ${items}\nS2: . ${items}\nS3: .. ${items}\nS4: ... ${items}`);
  await tab.sees("#read-2a", "S3:  .  .  1  2");
  await mark();
  for (const label of ["1a", "2a", "4a"]) await tab.sees(`#mark-${label}`, "✓ right");
});

step("one's own mark is shown, outlives an edit, and can be taken away", async () => {
  await open("sample", 10);
  await answer("4d", "Lanes diverge.");
  await mark();
  await fill(markOf("4d"), "2");
  await tab.sees("#total", "2 of 25");
  assert.equal(await tab.text("#mark-4d strong"), "your mark: 2 of 3");
  assert.equal(await tab.run(() => document.activeElement.dataset.label), "4d");

  await answer("4d", "Lanes diverge. Pad y.");
  assert.equal(await tab.text("#total"), "Changed since marking");
  assert.equal(await valueOf(markOf("4d")), "2");
  assert.match(readFileSync(fileOf("sample-10"), "utf8"), /Pad y\.\nmark 4d: 2\n/);
  await mark();
  assert.equal(await tab.text("#total"), "2 of 25");

  await fill(markOf("4d"), "");
  await tab.sees("#total", "3 still to be marked");
  assert.equal(await tab.text("#mark-4d strong"), "unmarked");
});

step("a page follows a second tab, and offers its own answer back", async () => {
  await open("sample", 20);
  await open("sample", 20, other);
  await answer("1a", "111");
  await holds("1a", "111", other);
  await answer("1a", "222", other);
  await holds("1a", "222");
  await tab.sees("#other-1a", "111");
  await tab.click("#other-1a button");
  await holds("1a", "111", other);
});

step("typing over an answer that the page has not seen says so, and loses neither", async () => {
  await open("sample", 21);
  await stopFollowing();
  await open("sample", 21, other);
  await answer("1a", "<i>111</i>", other);
  await answer("1b", "7", other);
  await answer("1a", "222");
  await tab.sees("#other-1a", "This replaces an answer");
  assert.equal(await tab.text("#other-1a pre"), "<i>111</i>");
  assert.equal(await valueOf(field("1b")), "7");
  await tab.click("#show-versions");
  await tab.until(() => document.querySelector("#answer-versions").textContent.includes("<i>111</i>"));
});

step("only answers on the screen are marked, by the machine or by oneself", async () => {
  await open("sample", 22);
  await answer("1a", "111");
  await answer("4d", "Mine.");
  await stopFollowing();
  await open("sample", 22, other);
  await answer("1a", "222", other);
  await mark();
  assert.equal(await valueOf(field("1a")), "222");

  await answer("4d", "Theirs.", other);
  await fill(markOf("4d"), "3");
  await holds("4d", "Theirs.");
  await tab.sees("#total", "3 still to be marked");
  assert.equal(await valueOf(markOf("4d")), "");

  const refusals = await tab.run(async () => {
    const { ask } = await import("/assets/page.js");
    const stale = { paper: "sample", seed: "22", version: "old", label: "4d", base: "Mine.", points: "3" };
    return Promise.all(["mark", "answer"].map((action) => ask(action, stale).catch(String)));
  });
  for (const refusal of refusals) assert.match(refusal, /changed elsewhere/);
  tab.problems = tab.problems.filter((problem) => !problem.includes("status of 400"));
});

step("the history restores one answer, or a version with its marks, and undoes a restore", async () => {
  await open("sample", 30);
  await answer("4d", "First words.");
  await mark();
  await fill(markOf("4d"), "1");
  await tab.sees("#total", "1 of 25");
  const saved = readFileSync(fileOf("sample-30"), "utf8");
  saveElsewhere("sample-30", "1a: 42\n");
  await holds("4d", "");

  const choose = async (version, button) => {
    await tab.click("#show-versions");
    await tab.until(() => document.querySelector("#answer-history").open);
    await tab.click("#answer-versions summary", version);
    await tab.click("#answer-versions [open] button", button);
  };
  await choose("Saved: 4d", "whole version");
  await holds("4d", "First words.");
  assert.equal(await valueOf(field("1a")), "");
  assert.equal(readFileSync(fileOf("sample-30"), "utf8"), saved);

  await choose("Edited in the file", "Use this answer");
  await tab.sees("#read-1a", "Read as 42.");
  assert.equal(await valueOf(field("4d")), "First words.");
});

step("Back returns to a marked paper, and marks anew what changed meanwhile", async () => {
  await open("sample", 40);
  await answer("1a", "111");
  await mark();
  await tab.click("#solution-4 summary");
  await tab.until(() => history.state.open.includes(true));
  await leaveAndComeBack();
  await tab.sees("#mark-1a", "wrong");
  await tab.sees("#total", "0 of 25");
  assert.ok(await tab.run(() => document.querySelector("#solution-4 details").open));

  await leaveAndComeBack(() => saveElsewhere("sample-40", "1b: 1\n"));
  await tab.sees("#mark-1a", "blank");
  assert.equal(await valueOf(field("1a")), "");
});

step("the last keystrokes before leaving are saved", async () => {
  await open("sample", 41);
  await fill(field("1a"), "314");
  await open("sample", 41);
  await holds("1a", "314");
});

step("Again opens a paper that is empty, and earlier attempts are listed", async () => {
  await open("sample", 20);
  await tab.click("#again");
  await tab.sees(".eyebrow", "seed 23");
  assert.equal(await valueOf(field("1a")), "");
  await tab.click("#attempts a", "Seed 21");
  await tab.sees(".eyebrow", "seed 21");
  assert.equal(await valueOf(field("1a")), "222");
});

step("a second essay is told at once that it does not count", async () => {
  await open("midterm", 0);
  await answer("17", "Written first.");
  await answer("15", "Written second.");
  await tab.sees("#read-17", "question 15 counts");
  await answer("15", "");
  assert.equal(await tab.text("#read-17"), "");
});

step("a choice typed in the terminal's words is ticked", async () => {
  const label = await tab.run(() => document.querySelector("[type=checkbox][value=none]").name);
  saveElsewhere("midterm", `${label}: neither\n`);
  await open("midterm", 0);
  assert.equal(await valueOf(`${field(label)}:checked`), "none");
});

step("a value at the start of a line stays in its sentence", async () => {
  await open("drill-09-reduction-and-scan", 2);
  assert.match(await tab.text(".question:nth-of-type(2) > p"), /s = 1\. Consider/);
  assert.equal(await tab.run(() => document.querySelector(".question ol")), null);
});

step("code has line numbers, and is saved and followed like any answer", async () => {
  await tab.sees(".CodeMirror-linenumber:not(.CodeMirror-measure)", "1");
  await open("drill-09-reduction-and-scan", 2, other);
  await tab.retype("// one\n// two");
  await tab.sees("#status", "Saved");
  await other.sees(".CodeMirror", "// two");
  assert.match(readFileSync(fileOf("drill-09-reduction-and-scan-2"), "utf8"), / {4}\/\/ one\n {4}\/\/ two\n/);
});

step("the code box passes under the bar, and its cursor stays above it", async () => {
  await tab.type("\n// more".repeat(60));
  await tab.press("ArrowRight");
  await tab.until(() => {
    const [cursor, bar] = [".CodeMirror-cursor", "#hand-in"].map((it) => document.querySelector(it).getBoundingClientRect());
    return cursor.top > 0 && cursor.bottom <= bar.top;
  });
  const onTop = await tab.run(() => {
    document.querySelector(".CodeMirror").scrollIntoView();
    const { x, y } = document.querySelector("#mark").getBoundingClientRect();
    return document.elementFromPoint(x + 60, y + 10).id;
  });
  assert.equal(onTop, "mark");
});

step("the focus never hides under a bar, on a laptop or a phone", async () => {
  for (const [width, height] of [[1280, 640], [375, 700]]) {
    await tab.resize(width, height);
    await open("drill-09-reduction-and-scan", 3);
    assert.equal(await tab.run(() => document.documentElement.scrollWidth), width);
    await tab.click(field("1a"));
    while (await tab.run(() => document.activeElement.id !== "mark")) {
      const hidden = await tab.run(() => {
        const [box, top, bar] = [":focus", ".top", "#hand-in"].map((it) => document.querySelector(it).getBoundingClientRect());
        return (box.top < top.bottom || box.bottom > bar.top) && document.activeElement.outerHTML;
      });
      assert.equal(hidden, false);
      for (const type of ["rawKeyDown", "keyUp"]) {
        await tab.send("Input.dispatchKeyEvent", { type, key: "Tab", windowsVirtualKeyCode: 9 });
      }
    }
  }
});

test("the browsers and the server stop", () => Promise.all([tab.close(), other.close(), server.stop()]));
