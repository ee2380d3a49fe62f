import { compileText } from '../compiler/program-text.js';
import { statusOf, type Status } from '../io/storage/status.js';
import { UsageError } from '../model/errors.js';
import { EXIT } from '../model/exit-status.js';
import { withCommas } from '../model/limits.js';
import { counted, shortened } from '../model/prose.js';
import { isPostgresUrl, lineText } from '../model/protocol.js';
import { clockText } from '../report/descriptions.js';
import { Program } from '../semantics/program.js';
import { addressOf, describeAddress } from '../store/postgres/address.js';
import type { Overview } from '../store/rows.js';
import type { Results } from './terminal.js';

export interface StatusOptions {
  readonly db: string;
  readonly name?: string;
  readonly json?: boolean;
}

const MOST_SPACES = 40;

export async function statusCommand(options: StatusOptions, results: Results): Promise<number> {
  const [overview, name] = await overviewOf(options);
  if (!overview?.run) throw new UsageError(`${name} holds no run.`);
  const program = overview.text && new Program(compileText(overview.text), new Map());
  const status = statusOf(overview, overview.run, program);
  await results.writeLines(options.json ? [JSON.stringify(status)] : linesOf(status));
  return EXIT.done;
}

async function overviewOf({
  db,
  name,
}: StatusOptions): Promise<[overview: Overview | undefined, name: string]> {
  if (!isPostgresUrl(db)) return [(await import('../store/sqlite/overview.js')).sqliteOverview(db), db];
  if (name === undefined)
    throw new UsageError(
      "Say which run with --name. Unless it was given one, it has the name of its program's file.",
    );
  const address = addressOf(db, name);
  return [
    await (await import('../store/postgres/database.js')).postgresOverview(address),
    describeAddress(address),
  ];
}

function linesOf(status: Status): string[] {
  const { phase, isProvisional, error, halt, trouble, inputs, clock, spaces, moving, waiting } = status;
  const inputText = (name: string | null): string => (name === null ? 'input' : `input ${name}`);
  const sizes = Object.entries(spaces);
  const partition = clock?.partition === undefined ? '' : `partition ${clock.partition} of `;
  const holder =
    clock?.heldBackBy === undefined ? '' : `, held back by ${partition}the ${inputText(clock.heldBackBy)}`;
  return [
    `phase: ${phase}${isProvisional ? ', until more input comes' : ''}`,
    ...(error ? [`stopped by an error on ${lineText(error)}: ${error.message}`] : []),
    ...(halt ? [`stopped: ${halt}`] : []),
    ...(trouble ? [`held up: ${trouble}`] : []),
    ...inputs.map(({ name, records }) => `${inputText(name)}: ${counted(records, 'record')} read`),
    ...(clock ? [`clock: ${clock.time === null ? 'not started' : clockText(clock.time)}${holder}`] : []),
    ...sizes.slice(0, MOST_SPACES).map(([name, size]) => `space ${name}: ${counted(size, 'tuple')}`),
    ...(sizes.length > MOST_SPACES
      ? [`and ${withCommas(sizes.length - MOST_SPACES)} more spaces, which --json lists`]
      : []),
    ...(moving > 0 ? [`moving: ${counted(moving, 'process', 'processes')}`] : []),
    ...waiting.map(({ file, line, statement = '', processes }) => {
      const count = counted(processes, 'process', 'processes');
      return line === undefined
        ? `waiting: ${count}`
        : `waiting on ${lineText({ file, line })}: ${count}, at ${shortened(statement, 60)}`;
    }),
  ];
}
