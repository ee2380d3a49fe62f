import type { ComponentState, RunState } from '../../server/src/model/protocol.js';
import type { Timeline } from '../../server/src/model/timeline-protocol.js';
import { onlyLocation } from '../../server/src/picture/timeline/wording.js';
import { counted } from './dom.js';
import type { Picture } from './picture.js';

const PHASES = { running: 'Running', stopped: 'Paused', ended: 'Ended' } as const;

/** The line above the picture. */
export function summaryOf({ components, locations }: Picture, run: RunState | undefined): string {
  if (!run) {
    if (components.length + locations.length === 0) return '';
    return `${counted(components.length, 'component')} · ${counted(locations.length, 'location')}`;
  }
  // A spout counts each failure of its bolts once more.
  const counting = (kind: string): readonly ComponentState[] =>
    run.components.filter((_, index) => kind !== 'failed' || components[index]?.matches('.bolt'));
  const totals = (['ready', 'waiting', 'failed'] as const).flatMap((kind) => {
    const total = counting(kind).reduce((sum, component) => sum + component[kind], 0);
    return total > 0 ? [`${total.toLocaleString('en')} ${kind}`] : [];
  });
  return [PHASES[run.phase], ...totals].join(' · ');
}

/** Empty but under event time. */
export function clockLine(run: RunState | undefined): string {
  return run?.clock ? `Clock: ${run.clock.time} · ${counted(run.clock.held, 'record')} held` : '';
}

export function timelineSummaryOf(timeline: Timeline, phase: RunState['phase']): string {
  const location = onlyLocation(timeline);
  return [
    `${PHASES[phase]} after ${counted(timeline.steps, 'step')}`,
    ...(location === undefined ? [] : [`all at ${location}`]),
    ...(phase !== 'ended' && timeline.earliestStep === undefined ? ['no going back'] : []),
  ].join(' · ');
}
