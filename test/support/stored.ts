import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writtenOf } from '../../server/src/compiler/program-text.js';
import { Run } from '../../server/src/embedded/run.js';
import { loadProgram } from '../../server/src/io/set-up.js';
import { analyseText } from '../../server/src/language/analysis.js';
import { resultOf, translate } from './run.js';

const topologies = new Map();
const topologyOf = (text) => topologies.get(text) ?? topologies.set(text, translate(text)).get(text);

export const writtenFrom = (text) => writtenOf(analyseText(text));

/**
 * What `klaim run` does, in this process, with a CSV in `folder` for each output. `store` is `{ db, name }`, or absent.
 * With `kill`, it commits after every so many moves, and after so many drops everything as a crash would.
 */
export async function command(
  text,
  { folder, store, inputs = {}, set = {}, append, upgrade, follow, maxSteps, kill, onRun },
) {
  const topology = topologyOf(text);
  const names = topology.locations.filter(({ columns }) => columns).map(({ name }) => name);
  const notices = [];
  const [program, resources, files] = await loadProgram(topology, {
    folder,
    cwd: folder,
    settings: new Map(Object.entries(set)),
    inputs: new Map(Object.entries(inputs)),
    append,
    follow,
    output: names.map((name) => `${name}=${name}.csv`),
    storage: store && { ...store, ...writtenFrom(text), upgrade },
    onNotice: (notice) => notices.push(notice),
  });
  const run = new Run(program, resources, { maxSteps });
  onRun?.(run);
  const printed = [];
  const print = (lines) => {
    printed.push(...lines.filter((line) => !files.take(line)));
    files.flush();
  };
  if (kill && (await isKilled(run, print, kill))) {
    run.input.close();
    files.close();
    await run.storage.store.database.close();
    return { status: 'killed' };
  }
  const result = resultOf(run, await run.complete(print), printed);
  run.storage?.store.markShown();
  await run.close();
  if (!store) files.close();
  return { ...result, notices, files: filesIn(folder, names) };
}

async function isKilled(run, print, { after, commitsEvery }) {
  for (let moves = 1; moves <= after; moves++) {
    const canMove = run.prepare();
    if (run.outcome) return false;
    if (canMove) run.move();
    if (!canMove || moves % commitsEvery === 0) await run.commitIfDue(false, true);
    if (moves < after) print(run.store.takeOutput());
    if (!canMove && run.roots.ready.size === 0) await run.waitForWork();
  }
  return true;
}

function filesIn(folder, names) {
  const paths = names
    .map((name) => [name, join(folder, `${name}.csv`)])
    .filter(([, path]) => existsSync(path));
  return Object.fromEntries(paths.map(([name, path]) => [name, readFileSync(path, 'utf8')]));
}
