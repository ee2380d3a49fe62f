import { inputName } from '../../semantics/arrivals.js';
import type { Program } from '../../semantics/program.js';
import type { Bookmark, TopicPosition } from '../../store/rows.js';
import type { Reading } from '../input/options.js';
import type { TopicAddress } from './address.js';
import { TopicError } from './errors.js';
import { gapMessage, partitionName, remadeMessage } from './explanations.js';
import { TopicReader } from './topic-reader.js';

/** At the start, a wrong address is likelier than a broker that is about to come back. */
const FIRST_PATIENCE_MS = 3_000;

/** An input that a command has been given as a topic. */
export interface TopicInput extends TopicAddress {
  /** The input's name. */
  readonly input: string;
  /** Of its first trigger. */
  readonly line: number;
  readonly reading: Reading;
  readonly isFollowed: boolean;
}

/** All that reading a topic takes but credentials and the stored offsets. It survives `JSON.stringify`. */
export interface TopicPlan extends TopicInput {
  readonly id: string;
  /** Whoever reads it needs credentials too. */
  readonly hasLogin?: boolean;
  readonly partitions: readonly PartitionPlan[];
}

export interface PartitionPlan {
  /** Where a trigger begins that has no offset, or a lower one. */
  readonly first: number;
  /** Absent if the topic is followed. */
  readonly end?: number;
}

/** Asks the brokers, and checks that a run which has come to `stored` can go on. Rejects with a `TopicError`. */
export async function planTopic(
  program: Program,
  given: TopicInput,
  stored: Bookmark['topics'],
  onNotice?: (message: string) => void,
): Promise<TopicPlan> {
  const { url, topic, line, acceptsLoss, isFollowed } = given;
  const reader = new TopicReader(given, { patienceMs: FIRST_PATIENCE_MS });
  const { id, hasLogin, ranges } = await reader.describe().finally(() => reader.close());

  const known = topicsReadBy(program, given.input, stored);
  const positions = known.filter((position) => position.id === id);
  if (positions.length === 0 && known.some((position) => position.topic === topic)) {
    if (!acceptsLoss) throw new TopicError('permanent', remadeMessage(url), line);
    onNotice?.(`${url} has been made again, and is read from its start.`);
  }
  const partitions = ranges.map((range, partition): PartitionPlan => {
    // A partition that is new to the run began at 0.
    const offsets = [...new Set(positions.map(({ offsets }) => offsets[partition] ?? 0))];
    const { first, end } = range;
    for (const offset of offsets) {
      const isAccepted = acceptsLoss && offset < first;
      const gap = gapMessage(partitionName(url, partition), offset, range, isAccepted);
      if (gap && !isAccepted) throw new TopicError('permanent', gap, line);
      if (gap) onNotice?.(gap);
    }
    return isFollowed ? { first } : { first, end };
  });
  return { ...given, id, hasLogin, partitions };
}

/** The stored positions of all triggers of an input. */
export function topicsReadBy(program: Program, input: string, stored: Bookmark['topics']): TopicPosition[] {
  return program
    .triggers('input')
    .filter((trigger) => inputName(trigger) === input)
    .flatMap(({ index }) => stored?.[program.names.statementName(index)] ?? []);
}
