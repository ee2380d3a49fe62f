import { CommanderError } from 'commander';
import { fileProblem, messageOf, UsageError } from '../model/errors.js';
import { defineCommands } from './commands.js';
import { EXIT } from '../model/exit-status.js';
import { Results, tell } from './terminal.js';

async function perform(command: (results: Results) => Promise<number>): Promise<void> {
  const results = new Results();
  const status = await command(results);
  if (results.failure && results.failure.code !== 'EPIPE')
    throw new UsageError(fileProblem('the result', results.failure, 'write'));
  exit(status);
}

function fail(error: unknown): void {
  if (error instanceof CommanderError) return exit(error.exitCode === 0 ? EXIT.done : EXIT.usage);
  tell(`klaim: ${error instanceof UsageError ? '' : 'internal error: '}${messageOf(error)}`);
  exit(error instanceof UsageError ? EXIT.usage : EXIT.failed);
}

/** Explicit, since a service module may have left a socket or a timer open. */
function exit(status: number): void {
  process.stderr.write('', () => process.exit(status));
}

// `Results` reports a failed write. Help that nobody reads needs no report.
process.stdout.on('error', () => undefined);
// Whoever closes our stderr has seen enough.
process.stderr.on('error', () => process.exit(EXIT.done));
// Given no list, Commander would take VS Code's Electron for a packaged app and skip one argument less.
defineCommands(perform).parseAsync(process.argv).catch(fail);
