import { CommanderError } from 'commander';
import { connectStdio } from '../host/link.js';
import { messageOf, UsageError } from '../model/errors.js';
import { defineCommands } from './commands.js';
import { EXIT } from '../model/exit-status.js';
import { Results, tell } from './terminal.js';

async function perform(command: (results: Results) => Promise<number>): Promise<void> {
  const results = new Results();
  const status = await command(results);
  const { failure } = results;
  if (failure && failure.code !== 'EPIPE')
    throw new UsageError(`Cannot write the result: ${failure.message}.`);
  // Explicit, since a service module may have left a socket or a timer open.
  process.exit(status);
}

function fail(error: unknown): void {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? EXIT.done : EXIT.usage);
  tell(`klaim: ${error instanceof UsageError ? '' : 'internal error: '}${messageOf(error)}`);
  process.exit(error instanceof UsageError ? EXIT.usage : EXIT.failed);
}

connectStdio();
// Given no list, Commander would take VS Code's Electron for a packaged app and skip one argument less.
defineCommands(perform).parseAsync(process.argv).catch(fail);
