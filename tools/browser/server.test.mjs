// What the server refuses, and what it keeps safe.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { grader, scratchFolder, startServer } from "./grader.mjs";

const server = await startServer();
const cookie = (await fetch(server.address)).headers.get("set-cookie").split(";")[0];

function send(path, headers = {}, body = undefined) {
  const method = body === undefined ? "GET" : "POST";
  const all = { cookie, origin: server.origin, "content-type": "application/json", ...headers };
  return new Promise((resolve, reject) => {
    request(server.origin, { path, method, headers: all, agent: false }, async (response) => {
      const text = (await response.setEncoding("utf8").toArray()).join("");
      resolve({ status: response.statusCode, text });
    }).on("error", reject).end(body);
  });
}

const status = async (...parts) => (await send(...parts)).status;
const ask = async (action, fields) => JSON.parse((await send(`/api/${action}`, {}, JSON.stringify(fields))).text);
const exercise = "vector-add";

test("a request needs the token, the server's own host and its own origin", async () => {
  const open = JSON.stringify({ exercise });
  assert.equal(server.address.hostname, "127.0.0.1");
  assert.equal(await status("/"), 200);
  assert.equal(await status("/api/open", {}, open), 200);
  assert.equal(await status("/", { cookie: "" }), 403);
  assert.equal(await status(`/?token=${"0".repeat(32)}`, { cookie: "" }), 403);
  assert.equal(await status("/", { host: `example.invalid:${server.address.port}` }), 403);
  assert.equal(await status("/api/open", { origin: "http://example.invalid" }, open), 403);
  assert.equal(await status("/api/open", { origin: "" }, open), 403);
});

test("only the course's pages are served", async () => {
  for (const path of ["/meson.build", "/assets/../../../meson.build", "/lectures/%2e%2e/README.md",
    "/solutions/07-bank-conflicts/transpose/transpose.cu"]) {
    assert.equal(await status(path), 404, path);
  }
});

test("a request that is too large or malformed is refused", async () => {
  assert.equal(await status("/api/save", {}, "x".repeat(3 << 20)), 413);
  assert.equal(await status("/api/save", { "transfer-encoding": "chunked" }, ""), 411);
  for (const body of ["[".repeat(100000), '{"exercise": 1}', "{}"]) assert.equal(await status("/api/open", {}, body), 400);
  assert.match((await ask("open", { exercise: "vector-ad" })).error, /vector-add/);
});

test("a change made outside is never lost", async () => {
  const first = await ask("save", { exercise, text: "// mine", version: (await ask("open", { exercise })).version });
  const file = join(server.work, readdirSync(server.work, { recursive: true }).find((name) => name.endsWith("vector-add.cu")));
  writeFileSync(file, "// theirs");
  const again = { exercise, text: "// mine again", version: first.version };
  assert.ok((await ask("save", again)).conflict);
  assert.equal(readFileSync(file, "utf8"), "// theirs");
  assert.equal(readFileSync((await ask("save", { ...again, overwrite: "yes" })).backup, "utf8"), "// theirs");
  assert.equal(readFileSync(file, "utf8"), "// mine again");
});

test("source, output and the compiler's messages stay text", async () => {
  const play = (text) => ask("play", { text, launch: "k<<<1,1>>>(int[1])", profile: "modern", job: "1" });
  for (const text of ['#error <i id="mine">', '__global__ void k(int* p) { p[9] = printf("<i id=\\"mine\\">"); }']) {
    const { html } = await play(text);
    assert.match(html, /&lt;i id=/);
    assert.doesNotMatch(html, /<i id/);
  }
});

test("a slow run blocks no page, and can be cancelled", async () => {
  const slow = "for (volatile int i = 0; i >= 0;) {}";
  const runs = {
    play: { text: `__global__ void k() { ${slow} }`, launch: "k<<<1,32>>>()" },
    check: { text: `__global__ void vector_add(const float*, const float*, float*, int) { ${slow} }`, exercise },
  };
  for (const [action, fields] of Object.entries(runs)) {
    let answer;
    ask(action, { ...fields, profile: "modern", job: "slow" }).then((given) => (answer = given));
    assert.equal(await status("/lectures/07-bank-conflicts.html"), 200);
    for (; !answer; await sleep(20)) await ask("cancel", { job: "slow" });
    assert.deepEqual(answer, {});
  }
});

test("the static site has no solution, key or editor, and spares other folders", () => {
  const site = scratchFolder();
  assert.equal(spawnSync(grader, ["site", site]).status, 0);
  const files = readdirSync(site, { recursive: true });
  assert.ok(files.includes("exams/sample.html") && !files.includes("exams/final.html"));
  assert.doesNotMatch(readFileSync(join(site, "exercises/transpose.html"), "utf8"), /__shared__|id="editor"/);
  for (const page of files.filter((name) => name.endsWith(".html"))) {
    const markup = readFileSync(join(site, page), "utf8").replaceAll(/<script>.*?<\/script>/gs, "");
    for (const [, target] of markup.matchAll(/<(?:a|img|link|script) [^>]*?(?:href|src)="([^"#:]+)["#]/g)) {
      assert.ok(files.includes(join(page, "..", target)), `${page} links to ${target}`);
    }
  }
  assert.equal(spawnSync(grader, ["site", server.work]).status, 2);
});

test("the lectures' figures are those that their code draws", () => {
  const check = spawnSync(grader, ["figures", "--check"], { encoding: "utf8" });
  assert.equal(check.status, 0, check.stdout + check.stderr);
});

test("the server stops cleanly", async () => assert.equal(await server.stop(), 0));
