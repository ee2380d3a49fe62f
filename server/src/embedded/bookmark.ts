import type { ComponentCounts } from '../engine/contracts.js';
import type { InputFeed } from '../io/input/feed.js';
import { segmentsByTrigger } from '../io/storage/input-cursor.js';
import type { Storage } from '../io/storage/open-storage.js';
import type { Clock } from '../model/clock.js';
import type { Component } from '../model/topology.js';
import type { RunView } from '../report/result.js';
import type { Choices } from '../semantics/choices.js';
import type { Bookmark } from '../store/durable/durable-store.js';
import type { Triggers } from './triggers.js';

interface Resumable extends Pick<RunView, 'program' | 'countsOf'> {
  readonly clock: Clock;
  readonly choices: Choices;
  readonly input: InputFeed;
  readonly triggers: Triggers;
}

/** What a commit keeps of a run beside its store. */
export function bookmarkOf(run: Resumable, { cursors, earlier }: Storage, isFinal: boolean): Bookmark {
  const counts = isFinal
    ? run.program.components
        .map((component) => run.countsOf(component))
        .map(({ emitted, acked, failed }) => [emitted, acked, failed] as const)
    : earlier?.counts;
  const [time, choices] = [run.clock.now(), run.choices.random.state];
  return {
    time,
    choices,
    counts,
    streams: run.triggers.state,
    cursors: segmentsByTrigger(run.input.sources, cursors),
  };
}

/** Adds what a component had done before the run was resumed. */
export function withEarlier(
  { emitted, acked, failed }: ComponentCounts,
  { index }: Component,
  storage: Storage | undefined,
): ComponentCounts {
  const earlier = storage?.earlier?.counts?.[index] ?? [0, 0, 0];
  return { emitted: emitted + earlier[0], acked: acked + earlier[1], failed: failed + earlier[2] };
}
