// The doors that grade from threads, beside other work, must give what `check` gives.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { grader, scratchFolder, startServer } from "./grader.mjs";

const references = readdirSync("solutions", { recursive: true })
  .filter((path) => basename(path) === `${basename(dirname(path))}.cu`)
  .map((path) => ({ exercise: basename(path, ".cu"), text: readFileSync(join("solutions", path), "utf8") }));

// Each is a new save to `watch`, and the same source to the compiler's cache.
const savings = (text) => [text, text.replaceAll("\n", "\r\n"), `\uFEFF${text}`];

async function twoAtATime(visit) {
  assert.ok(references.length >= 79);
  const waiting = [...references];
  const visitRest = async () => {
    while (waiting.length > 0) await visit(waiting.pop());
  };
  await Promise.all([visitRest(), visitRest()]);
}

test("every reference scores 100 through serve", async () => {
  const server = await startServer();
  const cookie = (await fetch(server.address)).headers.get("set-cookie").split(";")[0];
  const headers = { cookie, origin: server.origin, "content-type": "application/json" };
  try {
    await twoAtATime(async ({ exercise, text }) => {
      for (const saved of savings(text)) {
        const body = JSON.stringify({ exercise, text: saved });
        const reply = await fetch(`${server.origin}/api/check`, { method: "POST", headers, body });
        assert.match((await reply.json()).html.replace(/<[^>]*>/g, ""), /100\s*\/\s*100/, exercise);
      }
    });
  } finally {
    await server.stop();
  }
});

test("every reference scores 100 through watch", async () => {
  await twoAtATime(async ({ exercise, text }) => {
    const work = scratchFolder();
    const [first, ...later] = savings(text);
    const save = (saved) => {
      writeFileSync(join(work, "draft"), saved);
      renameSync(join(work, "draft"), join(work, `${exercise}.cu`));
    };
    save(first);
    const watch = spawn(grader, ["watch", exercise, "--work", work], { stdio: ["pipe", "pipe", "inherit"] });
    const verdicts = [];
    for await (const line of createInterface(watch.stdout)) {
      if (!line.startsWith(`${exercise}: `)) continue;
      verdicts.push(line);
      if (later.length === 0) break;
      save(later.shift());
    }
    watch.stdin.end("q");
    watch.stdout.resume();
    await once(watch, "exit");
    assert.deepEqual(verdicts, Array(3).fill(`${exercise}: passed, 100/100`));
  });
});
