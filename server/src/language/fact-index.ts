import { canonical } from '../model/value-text.js';
import type { FieldFact } from './field-facts.js';

/** For each field, how much is known: 0 nothing, 1 its type, 2 its value. */
type Knowledge = readonly number[];

interface Group<Item> {
  readonly knowledge: Knowledge;
  readonly members: [readonly FieldFact[], Item][];
  /** The members by their key, for each view that a question has needed. */
  readonly views: Map<string, Map<string, Item[]>>;
}

/** Finds the items whose fields could equal the given ones, without comparing every pair. */
export class FactIndex<Item> {
  private readonly groupsByLength = new Map<number, Map<string, Group<Item>>>();

  /** Items must all be added before the first question. */
  add(fields: readonly FieldFact[], item: Item): void {
    const groups = this.groupsByLength.get(fields.length) ?? new Map<string, Group<Item>>();
    this.groupsByLength.set(fields.length, groups);
    const knowledge = fields.map(knowledgeOf);
    const group: Group<Item> = groups.get(knowledge.join('')) ?? { knowledge, members: [], views: new Map() };
    groups.set(knowledge.join(''), group);
    group.members.push([fields, item]);
  }

  get lengths(): number[] {
    return [...this.groupsByLength.keys()];
  }

  *compatibleWith(fields: readonly FieldFact[]): Iterable<Item> {
    for (const items of this.kindsCompatibleWith(fields)) yield* items;
  }

  /** The first-added item of each kind, where items of one kind have the same fields known. */
  firstOfEachKind(fields: readonly FieldFact[]): Item[] {
    return this.kindsCompatibleWith(fields).flatMap((items) => items.slice(0, 1));
  }

  private kindsCompatibleWith(fields: readonly FieldFact[]): Item[][] {
    return [...(this.groupsByLength.get(fields.length)?.values() ?? [])].map((group) => {
      const shared = fields.map((field, index) => Math.min(knowledgeOf(field), group.knowledge[index] ?? 0));
      return viewOf(group, shared).get(keyOf(fields, shared)) ?? [];
    });
  }
}

function viewOf<Item>({ members, views }: Group<Item>, shared: Knowledge): Map<string, Item[]> {
  let view = views.get(shared.join(''));
  if (view) return view;
  views.set(shared.join(''), (view = new Map<string, Item[]>()));
  for (const [fields, item] of members) {
    const key = keyOf(fields, shared);
    if (!view.get(key)?.push(item)) view.set(key, [item]);
  }
  return view;
}

function knowledgeOf({ type, value }: FieldFact): number {
  return Number(type !== undefined) + Number(value !== undefined);
}

function keyOf(fields: readonly FieldFact[], shared: Knowledge): string {
  return fields
    .map(({ type, value = null }, index) => ['', type, canonical(value)][shared[index] ?? 0])
    .join();
}
