import { UsageError } from '../../../model/errors.js';
import { inputName } from '../../../semantics/arrivals.js';
import type { Program, Trigger } from '../../../semantics/program.js';
import type { FileSource } from '../../input/file-source.js';
import { displayName } from '../../input/source.js';
import { topicSources, type PartitionSource } from '../../kafka/partition-source.js';
import { planTopic, topicsReadBy, type TopicInput, type TopicPlan } from '../../kafka/plan.js';
import { messagesIn } from '../../kafka/positions.js';
import { commandOptions } from '../../kafka/topic-inputs.js';
import {
  recordsRead,
  refuseNews,
  resumeInput,
  withoutNews,
  type Positions,
  type ResumeOptions,
  type StoredSource,
} from './resume.js';

/** The input of a command. */
export interface Given {
  readonly files: readonly FileSource[];
  readonly topics: readonly TopicInput[];
  readonly onNotice?: (message: string) => void;
}

/** `resumeInput` for files and topics together. */
export async function resumeAll(
  program: Program,
  { files, topics, onNotice }: Given,
  stored: Positions,
  options: ResumeOptions,
): Promise<StoredSource[]> {
  const plans = await Promise.all(
    topics.map((topic) => admitTopic(program, topic, stored, options, onNotice)),
  );
  for (const source of files) checkFiles(program, source, stored, options);
  const partitions = plans.flatMap((plan) =>
    topicSources(program, plan, stored.topics, commandOptions(plan, onNotice)),
  );
  try {
    await Promise.all(partitions.map((source) => refuseNews(program, source, stored, options)));
    const [idle, others] = splitIdle(program, files, stored);
    return inOrder([...(await resumeInput(program, others, stored, options)), ...idle, ...partitions]);
  } catch (error) {
    for (const source of partitions) source.close();
    throw error;
  }
}

/** `withoutNews` for files and topics together. */
export function allWithoutNews(
  program: Program,
  { files, topics }: Given,
  stored: Positions,
): StoredSource[] {
  const [idle, others] = splitIdle(program, files, stored);
  const partitions = topics.flatMap(({ input }) => standingSources(program, input, stored));
  return inOrder([...withoutNews(program, others, stored), ...idle, ...partitions]);
}

/** `planTopic`, and what a stored run asks of any input that is new to it. */
async function admitTopic(
  program: Program,
  given: TopicInput,
  stored: Positions,
  { database, append }: Pick<ResumeOptions, 'database' | 'append'>,
  onNotice?: (message: string) => void,
): Promise<TopicPlan> {
  const plan = await planTopic(program, given, stored.topics, onNotice);
  const triggers = program.triggers('input').filter((trigger) => inputName(trigger) === given.input);
  const isKnown = topicsReadBy(program, given.input, stored.topics).some(
    ({ id, topic }) => id === plan.id || topic === plan.topic,
  );
  if (!isKnown && !append && triggers.some(({ index }) => recordsRead(program, stored, index) > 0))
    throw new UsageError(
      `${given.url} is not the input that the run in ${database} has read. To go on with it, add --append.`,
    );
  const [lastLine] = triggers.flatMap(
    ({ index }) => stored.lastLines?.[program.names.statementName(index)] ?? [],
  );
  if (lastLine)
    throw new UsageError(
      `The last line of ${displayName(lastLine.name)} has no line end, so the run in ${database} cannot go on with ${given.url}. End that line, and give the file once more first.`,
    );
  return plan;
}

/** The files' own check knows nothing of topics. */
function checkFiles(program: Program, source: FileSource, stored: Positions, options: ResumeOptions): void {
  const topics = stored.topics?.[program.names.statementName(source.trigger)];
  const messages = messagesIn(topics);
  if (!options.append && messages > 0 && messages === recordsRead(program, stored, source.trigger))
    throw new UsageError(
      `The run in ${options.database} has read the topic '${topics?.at(-1)?.topic}', not ${source.name}. To go on with that, add --append.`,
    );
}

/** With `--append` an input need not be given. If it was a topic, its partitions still hold the clock where they stand. */
function splitIdle(
  program: Program,
  files: readonly FileSource[],
  stored: Positions,
): [idle: PartitionSource[], others: FileSource[]] {
  const nameOf = ({ trigger }: FileSource): string =>
    inputName(program.component(trigger) as Trigger<'input'>);
  const absent = new Set(files.filter((source) => source.files.length === 0).map(nameOf));
  const idle = [...absent].flatMap((input) => standingSources(program, input, stored));
  const isReplaced = ({ trigger }: FileSource): boolean =>
    idle.some((source) => source.trigger === trigger) &&
    !stored.lastLines?.[program.names.statementName(trigger)];
  return [idle, files.filter((source) => !isReplaced(source))];
}

/** For the topic that an input has read last. They have ended, and need no broker. */
function standingSources(program: Program, input: string, stored: Positions): PartitionSource[] {
  const last = topicsReadBy(program, input, stored.topics).at(-1);
  if (!last) return [];
  const { id, topic, offsets } = last;
  const address = { url: topic, topic, brokers: [], hasTls: false, acceptsLoss: false };
  const partitions = offsets.map(() => ({ first: 0, end: 0 }));
  const plan = { ...address, id, input, line: 0, reading: {}, isFollowed: false, partitions };
  return topicSources(program, plan, stored.topics, { patienceMs: 0 });
}

function inOrder(sources: StoredSource[]): StoredSource[] {
  return sources.sort((a, b) => a.trigger - b.trigger);
}
