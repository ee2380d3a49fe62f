import type { InputParameter } from '../../model/operations.js';
import { preview } from '../../model/value-text.js';

/** Keys repeat from record to record, but an endless input may also bring new ones for ever. */
const NAMES_REMEMBERED = 10_000;

/** From the strictest way of comparing names to the loosest. */
const SPELLINGS: readonly ((name: string) => string)[] = [
  (name) => name,
  (name) => folded(name).replace(/[\s_-]/g, ''),
  // `%` and `#` have no letters, and are not alike for that.
  (name) => folded(name).replace(/[^\p{L}\p{M}\p{N}]/gu, '') || name,
];

function folded(name: string): string {
  return name.normalize('NFC').toLowerCase();
}

/** The name by which a parameter finds its column or key. */
export class FieldName {
  private readonly spellings: readonly string[];
  private readonly distances = new Map<string, number>();

  private constructor(
    readonly text: string,
    readonly label: string,
  ) {
    this.spellings = SPELLINGS.map((spell) => spell(text));
  }

  /** A bare `_` reads none. */
  static of(parameter: InputParameter): FieldName | undefined {
    const text = parameter.field ?? parameter.name;
    return text === undefined ? undefined : new FieldName(text, fieldLabel(parameter));
  }

  /** The positions of the candidates that match best. There should be one. */
  findIn(candidates: readonly string[]): number[] {
    let best = SPELLINGS.length;
    let positions: number[] = [];
    for (let position = 0; position < candidates.length; position++) {
      const distance = this.distanceTo(candidates[position] as string);
      if (distance < 0 || distance > best) continue;
      positions = distance < best ? [position] : [...positions, position];
      best = distance;
    }
    return positions;
  }

  /** The first spelling in which both are the same, or -1. */
  private distanceTo(candidate: string): number {
    let distance = this.distances.get(candidate);
    if (distance === undefined) {
      if (this.distances.size > NAMES_REMEMBERED) this.distances.clear();
      distance = SPELLINGS.findIndex((spell, index) => spell(candidate) === this.spellings[index]);
      this.distances.set(candidate, distance);
    }
    return distance;
  }
}

/** That name for a message, as the program spells it. */
export function fieldLabel({ field, name = '_' }: InputParameter): string {
  return field === undefined ? name : preview(field, 60);
}
