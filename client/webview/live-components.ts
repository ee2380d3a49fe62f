import type { ComponentState, RunState } from '../../server/src/model/protocol.js';
import { frameOf, svgElement } from './dom.js';
import { overlay } from './overlay.js';

const BADGE = { height: 15, characterWidth: 6, padding: 12, gap: 4 } as const;
const compact = new Intl.NumberFormat('en', { notation: 'compact' });

/** Shows on each component who stands at it, and its acked and failed counts. */
export function showComponents(parts: readonly SVGGElement[], run: RunState | undefined): void {
  for (const [index, part] of parts.entries()) {
    const state = run?.components[index];
    const isCurrent = run?.focus === index;
    part.classList.toggle('current', isCurrent);
    overlay(part, state && { ...state, isCurrent }, (facts) => {
      const { acked, failed, ready, waiting, processes } = facts;
      const width = frameOf(part).width.baseVal.value;
      const standing = `${ready} ready, ${waiting} waiting, ${acked} acked, ${failed} failed`;
      return {
        shapes: [counts(facts, width), ...badges(facts, width), ...(isCurrent ? [pointer()] : [])],
        spoken: [...(isCurrent ? ['Stopped here'] : []), standing, ...processes].join('. '),
      };
    });
  }
}

function counts({ acked, failed }: ComponentState, width: number): Element {
  return svgElement(
    'text',
    { class: 'note counts', x: width - 10, y: 30, 'text-anchor': 'end' },
    acked + failed > 0 ? `${compact.format(acked)} acked` : '',
    failed > 0 ? svgElement('tspan', { class: 'failed' }, ` · ${compact.format(failed)} failed`) : '',
  );
}

/** They sit on the upper edge, from the right. */
function badges(state: ComponentState, width: number): Element[] {
  let end = width - 6;
  return (['waiting', 'ready'] as const)
    .filter((kind) => state[kind] > 0)
    .map((kind) => {
      const text = `${compact.format(state[kind])} ${kind}`;
      const { height } = BADGE;
      const length = text.length * BADGE.characterWidth + BADGE.padding;
      const x = end - length;
      end = x - BADGE.gap;
      return svgElement(
        'g',
        { class: `badge ${kind}`, transform: `translate(${x} ${4 - height})` },
        svgElement('rect', { width: length, height, rx: height / 2 }),
        svgElement('text', { x: length / 2, y: 11, 'text-anchor': 'middle' }, text),
      );
    });
}

/** The editor's own sign for the next thing to run. */
function pointer(): Element {
  return svgElement('path', { class: 'pointer', d: 'M-9 13h6l7 6-7 6h-6z' });
}
