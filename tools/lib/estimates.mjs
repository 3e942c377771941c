// Holds the estimates and the counts to recordings of real cards. See tools/slow-checks/estimates.
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const DATA = "grader/estimate/testdata";
const grader = process.env.GRADER ?? "build/grader/grader";

function table(name) {
  const [heads, ...rows] = readFileSync(join(DATA, name), "utf8").trim().split("\n").map((line) => line.split("\t"));
  return rows.map((row) => Object.fromEntries(row.map((cell, i) => [heads[i], cell])));
}

// Each program launches every kernel twice: to warm up, and to time it.
async function timedLaunches(program, card) {
  const folder = mkdtempSync(join(tmpdir(), "estimates-"));
  const report = join(folder, "report.json");
  try {
    await promisify(execFile)(grader, ["run", join(DATA, "launches", `${program}.cu`), "--card", card, "--json", report]);
    return JSON.parse(readFileSync(report, "utf8")).launches.filter((_, i) => i % 2 === 1);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function runAll(programs, card) {
  const waiting = [...programs];
  const launches = new Map();
  const runRest = async () => {
    for (let program; (program = waiting.shift()); ) launches.set(program, await timedLaunches(program, card));
  };
  await Promise.all(Array.from({ length: availableParallelism() }, runRest));
  return launches;
}

// Pairs each recorded row with our own launch.
const joined = (rows, launches) =>
  [...launches].flatMap(([program, ours]) =>
    rows.filter((row) => row.program === program).map((row, i) => ({ ...row, ours: ours[i] })),
  );

const shareOf = (items, holds) => items.filter(holds).length / items.length;
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const factor = (ratio) => Math.max(ratio, 1 / ratio);

function judgeTimes(card, rows) {
  for (const row of rows) row.ratio = row.ours.estimate.microseconds / row.microseconds;
  const errors = rows.map((row) => Math.abs(row.ratio - 1)).sort((a, b) => a - b);
  const median = errors[errors.length >> 1];
  const near = shareOf(rows, (row) => factor(row.ratio) <= 1.25);
  const worst = rows.reduce((a, b) => (factor(a.ratio) > factor(b.ratio) ? a : b));
  const pairs = rows.flatMap((slow) =>
    rows.filter((fast) => fast.program === slow.program && slow.microseconds >= 1.25 * fast.microseconds).map((fast) => [slow, fast]),
  );
  const ordered = shareOf(pairs, ([slow, fast]) => slow.ours.estimate.microseconds > fast.ours.estimate.microseconds);
  console.log(
    `${card}: ${rows.length} launches; median error ${percent(median)}; ${percent(near)} within a factor of 1.25; ` +
      `worst ${factor(worst.ratio).toFixed(2)} (${worst.program} ${worst.launch}); ${percent(ordered)} of ${pairs.length} pairs in order`,
  );
  return median <= 0.15 && near >= 0.75 && factor(worst.ratio) <= 2.5 && ordered >= 0.92;
}

function countError(row) {
  const recorded = (counter) => Number(row[`l1tex__${counter}_op_ld.sum`]) + Number(row[`l1tex__${counter}_op_st.sum`]);
  const error = (ours, theirs) => Math.abs(ours - theirs) / Math.max(theirs, 1);
  const { global_load, global_store, shared_load, shared_store, shared_atomic } = row.ours;
  const wavefronts = shared_load.wavefronts + shared_store.wavefronts;
  // The hardware's own count includes the turns that other traffic takes from shared memory; the
  // profiler's count by instruction does not, but includes atomics.
  const byInstruction = error(wavefronts + shared_atomic.wavefronts, Number(row.memory_l1_wavefronts_shared));
  return Math.max(
    error(global_load.sectors + global_store.sectors, recorded("t_sectors_pipe_lsu_mem_global")),
    Math.min(byInstruction, error(wavefronts, recorded("data_pipe_lsu_wavefronts_mem_shared"))),
  );
}

// Where atomics decide who retries or where a result goes, a card's own counts vary with its schedule.
function judgeCounts(rows) {
  const hasAtomics = (row) => row.ours.global_atomic.requests + row.ours.shared_atomic.requests > 0;
  const summary = (some) =>
    `${some.filter((row) => countError(row) <= 0.02).length} of ${some.length} within 2%, ${some.filter((row) => countError(row) > 0.15).length} beyond 15%`;
  const plain = rows.filter((row) => !hasAtomics(row));
  console.log(`counts: ${summary(rows)}; without atomics, ${summary(plain)}`);
  for (const row of rows.filter((it) => countError(it) > 0.02))
    console.log(`  ${row.program} ${row.launch}: ${percent(countError(row))}${hasAtomics(row) ? ", with atomics" : ""}`);
  return shareOf(plain, (row) => countError(row) <= 0.02) >= 0.97 && plain.every((row) => countError(row) <= 0.15);
}

const named = process.argv.slice(2);
const programs = named.length > 0 ? named : table("programs.tsv").filter((row) => row.use === "aside").map((row) => row.program);
for (const card of ["h100", "h200"]) {
  const launches = await runAll(programs, card);
  if (!judgeTimes(card, joined(table(`${card}.tsv`), launches))) process.exitCode = 1;
  if (card === "h100" && !judgeCounts(joined(table("counters.tsv"), launches))) process.exitCode = 1;
}
