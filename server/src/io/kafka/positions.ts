import type { Program } from '../../semantics/program.js';
import type { Bookmark, TopicPosition } from '../../store/rows.js';
import type { PartitionSource } from './partition-source.js';

/** `stored` with the offsets that these sources have come to. Of a trigger's topics, the one that it reads is last. */
export function topicPositions(
  { names }: Program,
  sources: readonly PartitionSource[],
  stored: Bookmark['topics'] = {},
): Bookmark['topics'] {
  const topics = { ...stored };
  for (const { trigger, plan } of sources.filter(({ partition }) => partition === 0)) {
    const name = names.statementName(trigger);
    const cursors = sources.filter((source) => source.trigger === trigger).map(({ cursor }) => cursor);
    // A broker that lags behind may not have known of the newest partitions.
    const { offsets = [], records = [] } = stored[name]?.find(({ id }) => id === plan.id) ?? {};
    const position: TopicPosition = {
      id: plan.id,
      topic: plan.topic,
      offsets: [...cursors.map(({ offset }) => offset), ...offsets.slice(cursors.length)],
      records: [...cursors.map((cursor) => cursor.records), ...records.slice(cursors.length)],
    };
    topics[name] = [...(stored[name] ?? []).filter(({ id }) => id !== plan.id), position];
  }
  return Object.keys(topics).length > 0 ? topics : undefined;
}

/** How many records one trigger has taken from topics. */
export function messagesIn(positions: readonly TopicPosition[] = []): number {
  return positions.flatMap(({ records }) => records).reduce((sum, count) => sum + count, 0);
}
