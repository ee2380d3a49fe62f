// The yardstick on a cluster: Storm's plain Java word count. It runs under scripts/in-cluster.mjs.
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { clusterHome } from '../scripts/cluster/confinement.mjs';
import { until } from '../scripts/cluster/processes.mjs';
import { workerPids } from '../scripts/cluster/storm.mjs';

/** The milliseconds from submit to result, and the three most frequent words as "word count" lines. */
export async function javaWordCount(textFile) {
  const home = clusterHome();
  const cwd = mkdtempSync(join(home, 'word-count-'));
  const run = (program, ...args) => promisify(execFile)(program, args, { cwd });
  const storm = join(home, 'lib-worker/*');
  const result = join(cwd, 'top.txt');

  await run(
    'javac',
    '-proc:none',
    '-cp',
    storm,
    '-d',
    'classes',
    join(import.meta.dirname, 'WordCount.java'),
  );
  await run('jar', '--create', '--file=topology.jar', '-C', 'classes', '.');
  const { stdout } = await run(
    'java',
    ...['-cp', `topology.jar:${storm}:${join(home, 'conf')}`, '-Dstorm.jar=topology.jar'],
    `-Dlog4j.configurationFile=${join(home, 'log4j2/cluster.xml')}`,
    `-Ddaemon.log=${join(cwd, 'submit.log')}`,
    ...['WordCount', resolve(textFile), result],
  );
  await until(() => workerPids().length === 0, 'the Java workers to end');
  return { time: Number(stdout.trim().split('\n').at(-1)), top: readFileSync(result, 'utf8') };
}
