import { svgElement } from './dom.js';

const shown = new WeakMap<Element, string>();

/**
 * Puts what a run adds on a component or a location, and reads it out after the part's own name.
 * A part whose facts are the same is left alone, so that a step repaints only what it changed.
 */
export function overlay<Facts>(
  part: SVGGElement,
  facts: Facts | undefined,
  render: (facts: Facts) => { shapes: Element[]; spoken: string },
): void {
  const key = JSON.stringify(facts ?? null);
  if (key === (shown.get(part) ?? 'null')) return;
  shown.set(part, key);
  part.querySelector('.overlay')?.remove();
  part.removeAttribute('aria-label');
  if (facts === undefined) return;
  const { shapes, spoken } = render(facts);
  part.setAttribute('aria-label', `${part.querySelector('title')?.textContent}. ${spoken}`);
  part.append(svgElement('g', { class: 'overlay' }, ...shapes));
}
