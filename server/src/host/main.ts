import { join } from 'node:path';
import { DebugWatch } from './debug-watch.js';
import { Supervisor } from './supervisor.js';

new Supervisor(
  join(__dirname, 'commands.cjs'),
  process.argv[2] === 'debug'
    ? new DebugWatch().lastWords
    : (message) => process.stderr.write(`${message}\n`),
);
