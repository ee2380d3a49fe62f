import { writeFileSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';
import { CODE_CACHE, loadCommands } from './load-commands.js';

async function supervise(): Promise<void> {
  const { Supervisor } = await import('./supervisor.js');
  const watch = process.argv[2] === 'debug' && new (await import('./debug-watch.js')).DebugWatch();
  new Supervisor(__filename, watch ? watch.lastWords : (message) => process.stderr.write(`${message}\n`));
}

if (isMainThread) {
  void supervise();
} else {
  const script = loadCommands();
  // The build runs a program this way, so that the cache has the functions that a run needs.
  if (process.env.KLAIM_WRITE_CODE_CACHE)
    process.on('exit', () => writeFileSync(CODE_CACHE, script.createCachedData()));
}
