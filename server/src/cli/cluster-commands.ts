import { Client, type Ending } from '../cluster/client/client.js';
import { finalState } from '../cluster/client/final-state.js';
import { killRun } from '../cluster/client/kill.js';
import { OutputFiles } from '../io/output/output-files.js';
import { checkLaunch } from '../io/set-up.js';
import { UsageError } from '../model/errors.js';
import { EXIT } from '../model/exit-status.js';
import { checkedName, defaultName } from '../model/run-name.js';
import { addressOf } from '../store/postgres/address.js';
import type { Line } from '../store/store.js';
import { Nimbus } from '../storm/nimbus.js';
import { Presentation } from './presentation.js';
import { Printer } from './printer.js';
import { InputProgress } from './progress.js';
import { launchOf, type KillOptions, type SubmitOptions } from './run-options.js';
import { onInterrupt, tell, type Results } from './terminal.js';

export function submitCommand(path: string, options: SubmitOptions, results: Results): Promise<number> {
  const {
    delivery,
    workers,
    parallelism = workers,
    chain: isChained,
    append = false,
    upgrade = false,
    detach = false,
    json = false,
  } = options;
  if (detach && options.output)
    throw new UsageError(
      '--output needs a client that stays to write the file. Leave out --detach, or give --output when you attach again.',
    );
  const address = addressOf(options.db, options.name ?? defaultName(path));
  const nimbus = new Nimbus(options.nimbus);
  const presentation = new Presentation({ ...options, parallelism }, results);
  return presentation.withProgram(path, async (topology, file, written) => {
    const launch = launchOf(path, written, options);
    // The modules are loaded here too, so that one that is broken never reaches the cluster.
    const { program, sources, topics, services, destinations } = await checkLaunch(topology, launch);
    const ordering = program.orderingTrigger;
    if (ordering && !isChained)
      throw new UsageError(
        `The trigger on line ${ordering.span.line} has 'by', 'per' or 'after', so one task takes all steps. Leave out --no-chain.`,
      );
    const followed = sources.find(({ input }) => input.followed);
    if (followed && detach)
      throw new UsageError(
        `Following ${followed.name} needs a client that stays to read it. Leave out --detach, or give the input as a Kafka topic.`,
      );
    const client = await Client.connect({
      ...launch,
      written,
      program,
      sources,
      topics,
      destinations,
      address,
      nimbus,
      delivery,
      // The leader of an ordered run needs other workers only for its services.
      workers: ordering && services.size === 0 ? 1 : workers,
      parallelism,
      isChained,
      append,
      upgrade,
      detach,
      onNotice: tell,
    });
    onInterrupt(() => client.interrupt());

    const say = process.stderr.isTTY ? tell : (): void => undefined;
    if (!client.isOver)
      say(`${client.isAttaching ? 'Attaching to' : 'Submitting'} ${address.name} on ${nimbus.address}…`);
    const files = await OutputFiles.open(program, destinations, client.storedLines);
    const printer = new Printer(program, files, results, json, new InputProgress(client.feeder.input));
    const print = async (lines: Line[], before: number): Promise<boolean> => {
      const stored = Math.max(0, files.storedCount - before);
      await printer.print([...files.without(lines.slice(0, stored)), ...lines.slice(stored)]);
      if (results.failure) client.interrupt();
      return !results.failure && !json;
    };
    const ending = await client
      .follow(json || client.isOver ? 0 : (client.state.linesShown ?? 0), print, () =>
        say('All tasks are running.'),
      )
      .finally(() => {
        printer.finish();
        if (!client.removalFailure) return;
        tell(
          `${client.removalFailure.message}\nSo the topology ${address.name} may still hold its slots. To remove it: ${killLine(address.name, nimbus)}`,
        );
      });
    if (ending !== 'stopped') return leave(ending, address.name, nimbus, sources.length > 0);

    const [run, outcome] = await finalState(client.run, services);
    return presentation.showResult(run, outcome ?? { status: 'interrupted' }, printer, file);
  });
}

function leave(kind: Ending, name: string, nimbus: Nimbus, hasInput: boolean): number {
  if (kind === 'withdrawn') {
    tell(
      'Interrupted before all tasks had started, so the run is withdrawn. The same command submits it again.',
    );
    return EXIT.interrupted;
  }
  const waiting = kind === 'interrupted' && hasInput ? ', and waits for any input that it has not got' : '';
  const again = kind === 'detached' ? 'The same command without --detach' : 'The same command';
  tell(
    `${name} goes on running on Storm${waiting}.\n${again} attaches to it. To stop it: ${killLine(name, nimbus)}`,
  );
  return kind === 'detached' ? EXIT.done : EXIT.interrupted;
}

function killLine(name: string, { address }: Nimbus): string {
  return `klaim kill ${name} --nimbus ${address}`;
}

export async function killCommand(name: string, { nimbus, db, drop }: KillOptions): Promise<number> {
  if (drop && db === undefined) throw new UsageError('--drop needs --db, to know where the run is stored.');
  if (!drop && nimbus === undefined) throw new UsageError('Say where the run is with --nimbus HOST[:PORT].');
  const dropAt = drop && db !== undefined ? addressOf(db, name) : undefined;
  tell(
    (await killRun(checkedName(name), nimbus === undefined ? undefined : new Nimbus(nimbus), dropAt)).join(
      ' ',
    ),
  );
  return EXIT.done;
}
