import { Command, InvalidArgumentError, Option } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { protocolOutput, writeStdout } from '../host/link.js';
import { LIMITS } from '../model/limits.js';
import { FAIRNESSES } from '../model/protocol.js';
import { DELIVERIES } from '../semantics/stepper.js';
import { DEFAULT_MAX_STATES } from '../verify/limits.js';
import type {
  KillOptions,
  RunCommandOptions,
  SubmitOptions,
  TestOptions,
  VerifyCommandOptions,
} from './run-options.js';
import type { StatusOptions } from './status-command.js';
import type { Results } from './terminal.js';
import type { TopologyOptions } from './topology-command.js';

/** Runs a command that writes results, and ends the process with its status. */
export type Performer = (command: (results: Results) => Promise<number>) => Promise<void>;

const EXIT_STATUSES = `
Exit status:
  0  done
  1  the program has errors, or failed
  2  wrong usage, or unreadable input
  3  deadlock, livelock or starvation
  4  stopped at a limit`;

const RUN_EXAMPLES = `
Examples:
  klaim run examples/service.klaim --set x=Storm
  klaim run examples/replay.klaim --fail 2 --fail 3 --trace
  klaim run examples/city-means.klaim --input big.csv --db run.db
  klaim run count.klaim --input 'logs/*.gz' --input app.log --follow
  tail -f app.log | klaim run count.klaim --input -`;

const VERIFY_EXAMPLES = `
Examples:
  klaim verify examples/philosophers-deadlock.klaim --schedule stuck.json
  klaim run examples/philosophers-deadlock.klaim --schedule stuck.json --trace`;

const TEST_NOTES = `
Examples:
  klaim test examples
  klaim test submissions --with lock-tests.klaim --junit grades.xml

Exit status:
  0  every test has passed
  1  some test has not
  2  wrong usage, or no test at all`;

const NIMBUS_HELP = "the cluster's Nimbus, or all of them with commas between";

const SUBMIT_NOTES = `
The same command attaches to a run that is going, resumes one that was stopped, and shows the
result of one that has finished. A password in --db stays on this machine; the workers find
theirs in PGPASSWORD or ~/.pgpass. They read a Kafka topic themselves, so --follow --detach
goes on with no client.`;

/** Each command's code is loaded only when it is chosen, which keeps the start quick. */
export function defineCommands(perform: Performer): Command {
  const klaim = new Command('klaim')
    .description(
      'Check, run, debug, verify and test sKLAIM programs: processes that meet in tuple spaces, translated to Storm topologies.',
    )
    .version(manifest.version)
    .showHelpAfterError("Add '--help' for the usage.")
    .addHelpText('after', EXIT_STATUSES)
    .configureOutput({ writeOut: (text) => void writeStdout(text) })
    .exitOverride();

  klaim
    .command('check')
    .description('report errors, warnings and hints')
    .argument('<file...>')
    .option('--json', 'write the diagnostics as one JSON object')
    .action((files: string[], options: { json?: boolean }) =>
      perform(async (results) => (await import('./check-command.js')).checkCommand(files, options, results)),
    );

  withLaunchOptions(klaim.command('run').description('run a program on the embedded Storm engine'))
    .option('--trace', 'show each step on stderr, with its hashmap')
    .option('--diagram <file.svg>', "draw the run's last operations there, as a timeline")
    .option(
      '--seed <n>',
      'choose the interleaving and the matching tuples at random, repeatably',
      wholeNumber(0),
    )
    .addOption(parallelismOption())
    .option('--max-steps <n>', 'stop after this many steps', wholeNumber(1))
    .option('--fail <i[:n]>', 'fail the first n deliveries (default 1) to component i; repeatable', collect)
    .option('--chaos <share>', 'make the first attempt at this share of the steps fail or vanish', share)
    .option(
      '--db <file|url>',
      'keep the run in an SQLite file or at postgres://…, and resume it if it is there',
    )
    .option('--upgrade', 'with --db: let a changed program, or changed params, carry the run on')
    .addOption(
      new Option('--schedule <file>', "follow a counterexample that 'klaim verify' wrote").conflicts([
        'seed',
        'db',
        'fail',
        'chaos',
      ]),
    )
    .addHelpText('after', `${RUN_EXAMPLES}\n${EXIT_STATUSES}`)
    .action((file: string, options: RunCommandOptions) =>
      perform(async (results) => (await import('./run-command.js')).runCommand(file, options, results)),
    );

  withSearchOptions(
    withProgramOptions(
      klaim
        .command('verify')
        .description('search every schedule for an error, deadlock, livelock or starvation'),
    ),
  )
    .option('--schedule <file>', "write a counterexample there, for 'klaim run --schedule'")
    .option('--diagram <file.svg>', 'draw a counterexample there, as a timeline')
    .addHelpText('after', `${VERIFY_EXAMPLES}\n${EXIT_STATUSES}`)
    .action((file: string, options: VerifyCommandOptions) =>
      perform(async (results) => (await import('./verify-command.js')).verifyCommand(file, options, results)),
    );

  withSearchOptions(klaim.command('test').description("verify each 'test' block on every schedule"))
    .argument('<file...>', 'programs, or folders of them')
    .option('--with <file>', "run that file's tests instead, as if it used each program in turn")
    .option('--only <name>', 'run just the test of this name; repeatable', collect)
    .option('--set <name=value>', 'give a param a value; repeatable', collect)
    .option('--coverage', 'show the statements that no schedule of any test comes to')
    .option(
      '--timeout <seconds>',
      'give up a test whose service module is silent for so long',
      wholeNumber(1),
      30,
    )
    .option('--json', 'write the results as one JSON object')
    .option('--junit <file>', 'also write them there, as JUnit XML')
    .addOption(new Option('--in-process').hideHelp())
    .addHelpText('after', TEST_NOTES)
    .action((places: string[], options: TestOptions) =>
      perform(async (results) => (await import('./test/command.js')).testCommand(places, options, results)),
    );

  withLaunchOptions(
    klaim.command('submit').description('run a program on Apache Storm, with its spaces in PostgreSQL'),
  )
    .requiredOption('--nimbus <host[:port]>', NIMBUS_HELP)
    .requiredOption('--db <url>', 'postgres://…, as this machine and the workers both reach it')
    .option('--workers <n>', 'worker slots to use', wholeNumber(1), 1)
    .addOption(parallelismOption('as many as workers'))
    .option('--no-chain', 'make every operation a Storm component of its own')
    .option('--upgrade', 'let a changed program, or changed params, carry the run on')
    .option('--detach', 'leave once the tasks run and the input is handed over')
    .addHelpText('after', `${SUBMIT_NOTES}\n${EXIT_STATUSES}`)
    .action((file: string, options: SubmitOptions) =>
      perform(async (results) =>
        (await import('./cluster-commands.js')).submitCommand(file, options, results),
      ),
    );

  klaim
    .command('kill')
    .description('stop a submitted run')
    .argument('<name>')
    .option('--nimbus <host[:port]>', NIMBUS_HELP)
    .option('--drop', 'also delete what the run has stored')
    .option('--db <url>', 'for --drop: where it is stored')
    .action((name: string, options: KillOptions) =>
      perform(async () => (await import('./cluster-commands.js')).killCommand(name, options)),
    );

  klaim
    .command('status')
    .description('show how a stored run stands, also while it is going')
    .requiredOption('--db <file|url>', 'an SQLite file, or postgres://…')
    .option('--name <name>', "the run's schema in PostgreSQL")
    .option('--json', 'write it as one JSON object')
    .action((options: StatusOptions) =>
      perform(async (results) => (await import('./status-command.js')).statusCommand(options, results)),
    );

  klaim
    .command('topology')
    .description("show a program's spouts and bolts")
    .argument('<file>')
    .addOption(
      new Option('--format <format>', 'how to write it').choices(['text', 'json', 'svg']).default('text'),
    )
    .addOption(parallelismOption())
    .action((file: string, options: TopologyOptions) =>
      perform(async (results) =>
        (await import('./topology-command.js')).topologyCommand(file, options, results),
      ),
    );

  klaim
    .command('format')
    .description('format files in place, and list those that changed')
    .argument('<file...>')
    .option('--check', 'change nothing, and exit with 1 if a file is not formatted')
    .action((files: string[], options: { check?: boolean }) =>
      perform(async (results) =>
        (await import('./format-command.js')).formatCommand(files, options, results),
      ),
    );

  klaim
    .command('lsp')
    .description('serve the Language Server Protocol on stdio')
    .addOption(new Option('--stdio').hideHelp())
    .addOption(new Option('--clientProcessId <id>').hideHelp())
    .action(async () => (await import('../lsp/server.js')).serveLanguage(process.stdin, protocolOutput()));

  klaim
    .command('debug')
    .description('serve the Debug Adapter Protocol on stdio')
    .action(async () => (await import('../debug/protocol/server.js')).serveDebugger(protocolOutput()));

  return klaim;
}

function withProgramOptions(command: Command): Command {
  return command
    .argument('<file>')
    .option('--set <name=value>', "give a param or the spout's input a value; repeatable", collect)
    .option(
      '--input <[name=]file>',
      "a file, quoted glob or kafka://HOST:PORT/TOPIC for an 'on input' trigger, or - for stdin; repeatable",
      collect,
    )
    .option(
      '--input-format <[name=]format>',
      "text, csv, tsv, jsonl or json, instead of by the file's ending",
      collect,
    )
    .option(
      '--encoding <[name=]label>',
      "the input's encoding, such as windows-1252 (default: utf-8)",
      collect,
    )
    .option('--decimal <[name=]mark>', "point or comma: the decimal mark in the input's numbers", collect)
    .option('--columns <[name=]a,b,c>', 'the columns of a table that has no header', collect)
    .option('--json', 'write the result as one JSON object');
}

function withSearchOptions(command: Command): Command {
  return command
    .option('--max-states <n>', 'give up after this many states', wholeNumber(1), DEFAULT_MAX_STATES)
    .addOption(
      new Option('--fairness <kind>', "which schedules count against an 'eventually'")
        .choices(FAIRNESSES)
        .default('weak'),
    );
}

function withLaunchOptions(command: Command): Command {
  return withProgramOptions(command)
    .addOption(
      new Option(
        '--follow',
        "read on at the end of each input's topic or last file, across rotation",
      ).conflicts(['schedule']),
    )
    .option(
      '--output <[name=]file>',
      "the .csv, .tsv or .jsonl file for an output's rows; repeatable",
      collect,
    )
    .option('--state', 'show the final variables and spaces, even if the program prints or has an output')
    .addOption(
      new Option('--delivery <mode>', 'whether a replayed step has its effect again')
        .choices(DELIVERIES)
        .default('exactly-once'),
    )
    .option(
      '--name <name>',
      "the run's schema in PostgreSQL, and its topology on Storm (default: from the file's name)",
    )
    .option('--append', 'with --db: read only what is new, without the earlier input being given');
}

function parallelismOption(byDefault = '1'): Option {
  return new Option('--parallelism <n>', `tasks for each bolt (default: ${byDefault})`).argParser(
    wholeNumber(1, LIMITS.parallelism),
  );
}

function share(text: string): number {
  if (/^(0?\.\d+|0|1(\.0+)?)$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a number from 0 to 1, such as 0.1.');
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    const bound = most === Number.MAX_SAFE_INTEGER ? '' : ` to ${most}`;
    throw new InvalidArgumentError(`It must be a whole number from ${least}${bound}.`);
  };
}
