import type { AstNode } from 'langium';
import { SERVICE_SUFFIXES } from '../model/functions.js';
import { toText } from '../model/value-text.js';
import { HOME } from '../model/values.js';
import { FactIndex } from './fact-index.js';
import { factOf, fieldFact, type FieldFact } from './field-facts.js';
import * as ast from './generated/ast.js';
import { bodyOf, enclosingPar, serviceOf, type Template } from './nodes.js';
import type { SymbolTable } from './symbols.js';

export type Put = ast.Out | ast.Update;

/**
 * A location as far as the text tells: a declared name, `self` for that of the main process, or `COMPUTED`.
 * A computed place can be any fresh location, or one that is `passed`: used as a value or as the target of an `eval`.
 */
const COMPUTED = '*';
/** Stands for all the passed locations together. */
const PASSED = '*passed';

/** Which operations could put a tuple that a template matches. It errs only towards "could". */
export class TupleFlow {
  private readonly passed = new Set<string>();
  private readonly passedServices = new Set<'built-in' | 'module'>();
  private readonly putsAt = new Map<string, FactIndex<Put>>();
  /** A module can store any tuple at all. */
  private readonly moduleCallsAt = new Map<string, Put[]>();

  constructor(
    private readonly symbols: SymbolTable,
    private readonly nodes: readonly AstNode[],
    accesses: readonly ast.Access[],
  ) {
    for (const node of nodes) if (node.$type === 'Reference' || node.$type === 'Self') this.notePassing(node);
    for (const access of accesses) if (ast.isOut(access) || ast.isUpdate(access)) this.addPut(access);
  }

  /** The name of the location, or undefined where it is only known at run time. */
  locationOf(written: ast.Place | undefined): string | undefined {
    const place = placeMeant(written);
    const isHome = place && isSelf(place) && !ast.isProc(bodyOf(place));
    return isHome ? HOME.name : this.symbols.locationAt(place)?.name;
  }

  /** Nothing is stored there. */
  isAtOutput({ place }: ast.Access): boolean {
    return this.symbols.outputAt(placeMeant(place)) !== undefined;
  }

  factsOf(access: ast.Access): FieldFact[] {
    return access.fields.map((field) => fieldFact(field, this.symbols));
  }

  /** May name an operation more than once. */
  *feedersOf(template: Template): Iterable<Put> {
    if (this.isAtOutput(template)) return;
    const facts = this.factsOf(template);
    for (const bucket of this.bucketsSeenFrom(template.place)) {
      yield* this.moduleCallsAt.get(bucket) ?? [];
      yield* this.putsAt.get(bucket)?.compatibleWith(facts) ?? [];
    }
  }

  /** Those of the templates that one operation could feed. */
  fedBy(put: Put, templates: readonly Template[]): Template[] {
    const alone = new TupleFlow(this.symbols, this.nodes, [put]);
    return templates.filter((template) => [...alone.feedersOf(template)].length > 0);
  }

  /** The lengths of the tuples that could be at a place. */
  lengthsAt(place: ast.Place | undefined): number[] {
    const lengths = this.bucketsSeenFrom(place).flatMap((bucket) => this.putsAt.get(bucket)?.lengths ?? []);
    return [...new Set(lengths)].sort((a, b) => a - b);
  }

  private bucketsSeenFrom(place: ast.Place | undefined): string[] {
    const name = this.locationOf(place);
    if (name === undefined) return [COMPUTED, PASSED];
    return this.passed.has(name) ? [name, COMPUTED] : [name];
  }

  private notePassing(node: AstNode): void {
    const place = ast.isPlace(node.$container) ? node.$container : undefined;
    const symbol = this.symbols.of(node);
    // A proc that is called, not evaluated, runs at its caller's `self`.
    if (ast.isSelf(node) && (!place || ast.isProc(bodyOf(node)))) this.passed.add(HOME.name);
    if (symbol?.kind !== 'location' || (place && ast.isAccess(place.$container))) return;
    this.passed.add(symbol.name);
    const service = serviceOf(symbol.node);
    if (service) this.passedServices.add(service);
  }

  private addPut(put: Put): void {
    if (this.isAtOutput(put)) return;
    const name = this.locationOf(put.place);
    const buckets = name === undefined ? [COMPUTED] : this.passed.has(name) ? [name, PASSED] : [name];
    const declared = this.symbols.locationAt(placeMeant(put.place));
    const service = declared && serviceOf(declared.node);
    const services = name === undefined ? this.passedServices : new Set([service]);
    const facts = this.factsOf(put);
    for (const bucket of buckets) {
      const index = this.putsAt.get(bucket) ?? new FactIndex<Put>();
      this.putsAt.set(bucket, index);
      if (!service) index.add(facts, put);
      if (services.has('built-in')) index.add(builtInServiceFacts(facts[0]), put);
      if (services.has('module') && !this.moduleCallsAt.get(bucket)?.push(put))
        this.moduleCallsAt.set(bucket, [put]);
    }
  }
}

function isSelf({ base, indexes }: ast.Place): boolean {
  return ast.isSelf(base) && indexes.length === 0;
}

/** In the block of `eval { … }@l`, `self` means `l`. */
export function placeMeant(place: ast.Place | undefined): ast.Place | undefined {
  if (!place || !isSelf(place)) return place;
  let par = enclosingPar(place);
  while (par?.verb === 'par') par = enclosingPar(par);
  return par ? placeMeant(par.place) : place;
}

function builtInServiceFacts(argument: FieldFact | undefined): FieldFact[] {
  const value = argument?.value;
  return SERVICE_SUFFIXES.map((suffix) =>
    value === undefined ? { type: 'string' } : factOf(toText(value) + suffix),
  );
}
