import { traitsOf } from '../../model/operation-table.js';
import type { Operation } from '../../model/operations.js';
import type { Program } from '../../semantics/program.js';
import { ANYTHING, BY_VALUE, Keys, shapeOf } from '../../store/pattern.js';
import type { ShapeCatalogue, TableShapes } from '../../store/postgres/keys.js';

interface Use {
  /** Undefined where it is computed. */
  readonly location: string | undefined;
  readonly shape: string;
  readonly waits: boolean;
  readonly updates: boolean;
  readonly isOneOfSeveral: boolean;
}

/** Every template is in the program's text, so a database can index each tuple for just those. */
export function shapeCatalogue({ components, topology }: Program): ShapeCatalogue {
  const uses = new Map<string | undefined, Use[]>();
  for (const use of components.flatMap(({ operation }) => usesOf(operation))) {
    if (!uses.get(use.location)?.push(use)) uses.set(use.location, [use]);
  }
  const declared = new Set(topology.locations.map(({ name }) => name));
  const known = new Map<string | undefined, TableShapes[]>();
  return (location, length) => {
    const name = declared.has(location) ? location : undefined;
    const byLength = known.get(name) ?? known.set(name, []).get(name);
    return ((byLength as TableShapes[])[length] ??= shapesOf(
      [...(uses.get(name) ?? []), ...(uses.get(undefined) ?? [])],
      length,
    ));
  };
}

function shapesOf(uses: readonly Use[], length: number): TableShapes {
  const distinct = (isWanted: (use: Use) => boolean): string[] => [
    ...new Set(uses.filter((use) => use.shape.length === length && isWanted(use)).map(({ shape }) => shape)),
  ];
  const [waiting, updating] = [distinct(({ waits }) => waits), distinct(({ updates }) => updates)];
  const isChosenAmong = distinct(({ isOneOfSeveral }) => isOneOfSeveral).length > 0;
  const common = Array.from({ length }, (_, field) =>
    [...updating, ...waiting].every((shape) => shape[field] === BY_VALUE) ? BY_VALUE : ANYTHING,
  ).join('');
  const hasLockKey = updating.length > 0 && !isChosenAmong && common.includes(BY_VALUE);
  return {
    keyed: distinct(({ shape }) => shape !== ANYTHING.repeat(length)),
    waiting,
    isChosenAmong,
    lockKey: hasLockKey ? new Keys(common) : undefined,
  };
}

function usesOf(operation: Operation): Use[] {
  const { tables } = traitsOf(operation);
  return tables.flatMap(({ place, template, waits = false }) => {
    const location = place.kind === 'location' ? place.name : undefined;
    const [updates, isOneOfSeveral] = [operation.kind === 'update', tables.length > 1];
    return template ? { location, shape: shapeOf(template), waits, updates, isOneOfSeveral } : [];
  });
}
