import { UsageError } from '../../model/errors.js';
import type { Written } from '../../model/program-text.js';
import type { Program } from '../../semantics/program.js';
import type { Delivery } from '../../semantics/stepper.js';
import { cursorsOfFormatOne } from '../../store/durable/format-one.js';
import type { Database, Fingerprint } from '../../store/rows.js';
import type { FileSource } from '../input/file-source.js';
import { fingerprintOf, programToUpgrade } from './fingerprint.js';
import { pendingIn } from './input/backlog.js';
import { allWithoutNews, resumeAll, type Given } from './input/resume-topics.js';
import { anyHasNews, type Positions, type StoredSource } from './input/resume.js';
import { checkTriggers } from './upgrade/checks.js';
import { Upgrade } from './upgrade/upgrade.js';

export interface ResumptionOptions extends Written, Partial<Omit<Given, 'files'>> {
  /** Admits the input that the run does not know, without what it does. */
  readonly append?: boolean;
  /** Lets a changed program carry the run on. */
  readonly upgrade?: boolean;
  readonly delivery?: Delivery;
  /** No one stays to wait for the first message of a followed topic, so it counts as having come. */
  readonly isUnattended?: boolean;
}

/** How a command is going to carry a stored run on. */
export interface Resumption {
  readonly fingerprint: Fingerprint;
  /** The stored program, and the way from it to the given one, if they differ. */
  readonly old: Program | undefined;
  readonly upgrade: Upgrade | undefined;
  /** The run goes back to its checkpoint. */
  readonly takesBack: boolean;
  /** What it has not read. */
  readonly sources: readonly StoredSource[];
}

/** It changes nothing, and throws a `UsageError` for a program or input that cannot be admitted. */
export async function planResumption(
  { name, run, text, backlog }: Pick<Database, 'name' | 'run' | 'text' | 'backlog'>,
  program: Program,
  files: readonly FileSource[],
  options: ResumptionOptions,
): Promise<Resumption> {
  const fingerprint = fingerprintOf(program, options.delivery ?? 'exactly-once');
  const old =
    run &&
    programToUpgrade(
      { name, text, fingerprint: run.fingerprint },
      program,
      { ...options, fingerprint },
      options.upgrade ?? false,
    );
  const upgrade = old && new Upgrade(name, old, program);
  const pending = pendingIn(backlog, run?.streams);
  if (old && pending.size > 0) checkTriggers(old, program, [...pending.keys()]);

  const { checkpoint } = run ?? {};
  const base = checkpoint ?? run;
  const positions: Positions = !base
    ? {}
    : !text
      ? { cursors: cursorsOfFormatOne(base, program.names) }
      : (upgrade?.carry(base) ?? base);
  const given = { files, topics: options.topics ?? [], onNotice: options.onNotice };
  const unread = await resumeAll(program, given, positions, {
    database: name,
    append: options.append ?? false,
    began: run?.began,
    pending,
    isFinal: run?.phase === 'end' && !checkpoint,
  });
  if ([...pending.keys()].some((trigger) => !unread.some(({ key }) => key === trigger)))
    throw new UsageError(
      `The run in ${name} has records from files that it has not started yet. Give it those files once more before any topic.`,
    );
  const isEndless = options.isUnattended === true && given.topics.some(({ isFollowed }) => isFollowed);
  const takesBack =
    checkpoint !== undefined && (upgrade !== undefined || isEndless || (await anyHasNews(unread)));
  const sources = run && checkpoint && !takesBack ? allWithoutNews(program, given, run) : unread;
  if (sources !== unread) for (const source of unread) if ('partition' in source) source.close();
  return { fingerprint, old, upgrade, takesBack, sources };
}
