import type { AstNode } from 'langium';
import { FactIndex } from '../fact-index.js';
import { factOf, type FieldFact } from '../field-facts.js';
import * as ast from '../generated/ast.js';
import { bodyOf, enclosingPar, startOf, type Body } from '../nodes.js';
import { problemAtKeyword, type Problem } from '../problem.js';
import type { ResolvedProgram } from '../resolved-program.js';
import { lineSeenFrom } from '../source-file.js';
import { sourceText } from '../source-text.js';
import { isEvaluated, type SymbolTable } from '../symbols.js';
import { placeMeant } from '../tuple-flow.js';

/** Who runs a piece of text: the main process or an `on end` alone, many that start before the end phase, or anyone. */
type Runner = Body | 'many-before-end' | 'anyone';

export function* updatesShouldNotRaceIns(resolved: ResolvedProgram): Iterable<Problem> {
  const { symbols, flow } = resolved;
  const accesses = resolved.accesses.filter((access) => runsBesideOthers(access) && !flow.isAtOutput(access));
  const updates = accesses.filter(ast.isUpdate);
  if (updates.length === 0) return;
  const runnerOf = runnerFinder(symbols);
  // The same text names the same location in one process; across processes only a declared name does.
  const spaceOf = ({ place }: ast.Access): string => flow.locationOf(place) ?? sourceText(placeMeant(place));
  const processOf = (node: AstNode): AstNode => enclosingPar(node) ?? bodyOf(node);

  const updatesBy = new Map<Runner, FactIndex<ast.Update>>();
  const outsBy = new Map<AstNode, FactIndex<ast.Out>>();
  const factsOf = (access: ast.Access): FieldFact[] => [factOf(spaceOf(access)), ...flow.factsOf(access)];
  for (const update of updates) indexFor(updatesBy, runnerOf(update)).add(factsOf(update), update);
  // Latest first, so that the first of each kind tells whether any comes after the `in`.
  for (const out of accesses.filter(ast.isOut).reverse())
    indexFor(outsBy, processOf(out)).add(factsOf(out), out);

  for (const node of accesses) {
    if (!(ast.isTake(node) || ast.isProbe(node)) || !node.verb.startsWith('in')) continue;
    const facts = factsOf(node);
    const putsItBack = outsBy
      .get(processOf(node))
      ?.firstOfEachKind(facts)
      .some((out) => startOf(out) > startOf(node));
    if (!putsItBack) continue;
    const runner = runnerOf(node);
    const [update] = [...updatesBy]
      .filter(([other]) => canOverlap(runner, other))
      .flatMap(([, index]) => index.firstOfEachKind(facts));
    if (!update) continue;
    const message = `While this tuple is taken out, the update on ${lineSeenFrom(node, update)} could create a second one. Use 'update' here too.`;
    yield problemAtKeyword(node, node.verb, 'update-races-in', message);
  }
}

/** An upgrade runs alone. A test never runs beside the program, and shows its own races. */
function runsBesideOthers(node: AstNode): boolean {
  return !ast.isTest(bodyOf(node)) && !ast.isUpgrade(bodyOf(node));
}

function canOverlap(taker: Runner, updater: Runner): boolean {
  if (taker === 'anyone' || updater === 'anyone') return true;
  if (ast.isEndTrigger(taker) !== ast.isEndTrigger(updater)) return false;
  return taker === 'many-before-end' || taker !== updater;
}

function indexFor<Key, Item>(indexes: Map<Key, FactIndex<Item>>, key: Key): FactIndex<Item> {
  const index = indexes.get(key) ?? new FactIndex<Item>();
  indexes.set(key, index);
  return index;
}

function runnerFinder(symbols: SymbolTable): (node: AstNode) => Runner {
  const procRunners = new Map<Body, Runner>();
  const direct = (node: AstNode): Runner | undefined => {
    const body = bodyOf(node);
    const isSpawned = enclosingPar(node) !== undefined || isEvaluated(node);
    if (ast.isProc(body)) return isSpawned ? 'anyone' : procRunners.get(body);
    if (ast.isEndTrigger(body)) return isSpawned ? 'anyone' : body;
    if (isEvaluated(node)) return 'anyone';
    return ast.isProgram(body) && !isSpawned ? body : 'many-before-end';
  };

  const callsIn = new Map<Body, [AstNode, ast.Proc][]>();
  const pending: [AstNode, ast.Proc][] = [];
  for (const { node: proc, reads } of symbols.procs.values()) {
    for (const call of reads.filter(runsBesideOthers)) {
      pending.push([call, proc]);
      if (!callsIn.get(bodyOf(call))?.push([call, proc])) callsIn.set(bodyOf(call), [[call, proc]]);
    }
  }
  // A proc's runner changes at most twice: from none to one, and from one to anyone.
  for (const [call, proc] of pending) {
    const [caller, known] = [direct(call), procRunners.get(proc)];
    if (!caller || caller === known || known === 'anyone') continue;
    procRunners.set(proc, known ? 'anyone' : caller);
    for (const inner of callsIn.get(proc) ?? []) pending.push(inner);
  }
  return (node) => direct(node) ?? bodyOf(node);
}
