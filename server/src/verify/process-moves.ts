import { tuplesOf } from '../io/services/call-policy.js';
import { withCommas } from '../model/limits.js';
import { traitsOf } from '../model/operation-table.js';
import { lineText } from '../model/protocol.js';
import { equal, List, type Value } from '../model/values.js';
import { unfinishedBusiness } from '../semantics/idleness.js';
import {
  answerWith,
  isBackgroundAfter,
  putBy,
  updatedBy,
  waits,
  withBackground,
} from '../semantics/request-rules.js';
import { asProgramError } from '../semantics/run-error.js';
import type { Request, RequestOf } from '../semantics/step.js';
import { BY_VALUE } from '../store/pattern.js';
import { PER_KEYS, type Template } from '../store/store.js';
import { dependsOnName } from './fresh-locations.js';
import type { ProcessItem, TupleItem } from './items.js';
import { Incomplete, MAX_CHOICES } from './limits.js';
import type { Bucket, Matching } from './matching.js';
import type { Model } from './model.js';
import type { Move, MoveList, Moves, Occasion } from './moves.js';
import { FIRST_TUPLE } from './states.js';
import type { Result } from './stride.js';

/**
 * - `pending` waits for a service, a `within` or a `sleep`, which input does not wait for and the end does.
 * - `unfinished` is at a daemon's resting place, but may not be left there.
 */
export type Standing = 'moves' | 'pending' | 'idle' | 'unfinished' | 'stuck';

/** A template, and the move for each tuple that it has found, by the tuple's id. */
export interface Option {
  readonly template: Template;
  readonly bucket: Bucket;
  readonly moves: Map<number | string, Move>;
  /** Most templates find the same tuple again and again. */
  latestId: number;
  latest: Move | undefined;
}

/** What one process can do, in whichever state. Each move is worked out when a state first allows it. */
export class ProcessMoves {
  /** Undefined for a step that asks nothing, or fails. */
  readonly request: Request | undefined;
  readonly options: readonly Option[];
  readonly isBackground: boolean;
  /** Where no template has a match. */
  readonly withoutMatch: Standing;
  /** Of its `within` or `sleep`; Infinity without one. */
  readonly patience: number;
  /** At a daemon's resting place. */
  readonly isIdle: boolean;
  /** Its timer can run out now. Without event time any can, at any moment. */
  readonly isDue: boolean;
  /** A bit for each phase in which it has been met. */
  private phases = 0;
  private readonly isReadAll: boolean;
  /** It has moves that no tuple rules out. */
  private readonly isFree: boolean;
  /** Those, or else the moves for when nothing matches. */
  private others: readonly Move[] | undefined = undefined;

  constructor(
    readonly item: ProcessItem,
    private readonly model: Model,
    private readonly moves: Moves,
    private readonly matching: Matching,
  ) {
    const request = (this.request = requestOf(model, item));
    this.options = templatesOf(request).map((template) => ({
      template,
      bucket: matching.bucketFor(template.pattern),
      moves: new Map(),
      latestId: -1,
      latest: undefined,
    }));
    this.isBackground = item.content.identity.background;
    this.isReadAll = request?.kind === 'readall';
    this.isFree = request?.kind === 'choose' ? request.free.length > 0 : this.options.length === 0;
    const wait =
      !this.isFree && (request?.kind === 'match' || request?.kind === 'choose') && waits(request)
        ? request
        : undefined;
    this.patience = wait?.patience ?? Infinity;
    this.isIdle = wait?.idle ?? false;
    this.isDue = model.program.hasEventTime
      ? item.content.timer === 'due' || this.patience === 0
      : this.patience < Infinity;
    this.withoutMatch = this.standingWithoutMatch();
  }

  /** Counts it among the users of its buckets, once for each phase. */
  meetIn(phase: number): void {
    if (this.phases & (1 << phase)) return;
    this.phases |= 1 << phase;
    const { tables } = traitsOf(this.model.program.component(this.item.content.at).operation);
    for (const [position, { template, bucket }] of this.options.entries()) {
      (bucket.users.matchers[phase] as number)++;
      if (template.removes) (bucket.users.takers[phase] as number)++;
      if (tables[position]?.seesAbsence) (bucket.users.watchers[phase] as number)++;
    }
  }

  /** For the state that is loaded. */
  addTo(list: MoveList): Standing {
    const { options, matching } = this;
    if (this.isReadAll) {
      list.add(this.readingAll(options[0] as Option));
      return 'moves';
    }
    const { state } = matching;
    const before = list.count;
    for (let index = 0; index < options.length; index++) {
      const option = options[index] as Option;
      const { positions } = option.bucket;
      for (let match = 0, count = matching.countIn(option.bucket); match < count; match++) {
        const position = positions[match] as number;
        const id = state[position] as number;
        // Its twin has given the same move.
        if (id === state[position - 1] && position > (state[FIRST_TUPLE] as number)) continue;
        if (id !== option.latestId) {
          option.latest = option.moves.get(id) ?? this.finding(option, id);
          option.latestId = id;
        }
        list.add(option.latest as Move, position);
      }
    }
    if (list.count > before && !this.isFree) return 'moves';
    const others = (this.others ??= this.otherMoves());
    for (let index = 0; index < others.length; index++) list.add(others[index] as Move);
    return this.withoutMatch;
  }

  /** In the state that is loaded. */
  get hasMatch(): boolean {
    return this.options.some(({ bucket }) => this.matching.countIn(bucket) > 0);
  }

  private standingWithoutMatch(): Standing {
    const { request, model } = this;
    if (request?.kind === 'out') return putBy(model.program, request) ? 'moves' : 'pending';
    if (this.isFree || (request?.kind !== 'match' && request?.kind !== 'choose')) return 'moves';
    if (!waits(request)) return 'moves';
    if (this.item.content.timer === 'due') return 'pending';
    if (request.idle) return unfinishedBusiness(model.program, this.item.content) ? 'unfinished' : 'idle';
    return request.patience === Infinity ? 'stuck' : 'pending';
  }

  private finding({ template, moves }: Option, id: number): Move {
    const { request, isBackground } = this;
    const tuple = this.model.tuples.byId[id] as TupleItem;
    const { pattern, removes, block } = template;
    const occasion = { found: { tuple, pattern }, removes, choice: block };
    const { fields, background } = tuple.content;
    const move =
      request?.kind === 'update'
        ? this.move(() => this.updated(request, fields), occasion)
        : this.move(
            () => ({ answer: answerWith(template, fields), acts: removes }),
            occasion,
            isBackgroundAfter(
              (request as RequestOf<'match'>).idle,
              removes,
              'found',
              isBackground,
              background,
            ),
          );
    moves.set(id, move);
    return move;
  }

  private readingAll({ bucket, moves }: Option): Move {
    const { matching } = this;
    const ids: number[] = [];
    for (let match = 0; match < matching.countIn(bucket); match++)
      ids.push(matching.state[bucket.positions[match] as number] as number);
    const key = ids.length <= 1 ? (ids[0] ?? -1) : ids.join();
    return moves.get(key) ?? this.newReading(moves, key, ids);
  }

  private newReading(moves: Option['moves'], key: number | string, ids: readonly number[]): Move {
    const rows = (): Value[][] =>
      ids.map((id) => [...(this.model.tuples.byId[id] as TupleItem).content.fields]);
    const move = this.move(() => ({ answer: [List.ofTuples(rows())] }), {});
    moves.set(key, move);
    return move;
  }

  private otherMoves(): Move[] {
    const { request } = this;
    switch (request?.kind) {
      case 'match':
      case 'choose':
        return this.withoutTuple(request);
      case 'update':
        return [this.move(() => this.updated(request, undefined), {})];
      case 'pick':
        if (request.items.length > MAX_CHOICES) {
          const { span } = this.model.program.component(this.item.content.at);
          throw new Incomplete(
            `${lineText(span, 'Line')} chooses among more than ${withCommas(MAX_CHOICES)} elements.`,
          );
        }
        return request.items
          .toArray()
          .map((element, choice) => this.move(() => ({ answer: [element] }), { choice }));
      case 'out':
        return [this.move(this.withoutMatch === 'pending' ? () => this.called(request) : undefined, {})];
      case 'readall':
      case 'newloc':
      case 'print':
      case undefined:
        return [this.move(undefined, {})];
    }
  }

  private withoutTuple(request: RequestOf<'match' | 'choose'>): Move[] {
    const timesOut = !this.isFree && waits(request);
    if (timesOut && !this.isDue) return [];
    const background = timesOut
      ? isBackgroundAfter(request.idle, false, 'timed out', this.isBackground)
      : undefined;
    if (request.kind === 'match') return [this.move(() => ({ answer: null }), { timesOut }, background)];
    return (this.isFree ? request.free : request.sleepers).map((choice) =>
      this.move(() => ({ answer: [choice] }), { choice, timesOut }, background),
    );
  }

  private updated(request: RequestOf<'update'>, old: readonly Value[] | undefined): Result {
    const fields = updatedBy(this.model.program, request, old);
    const acts = !old?.every((field, position) => equal(field, fields[position] as Value));
    return { answer: fields, puts: [{ location: request.pattern.location, fields }], acts };
  }

  private called({ location, fields }: RequestOf<'out'>): Result {
    const tuples = tuplesOf(this.model.answers.of(location.name, fields), location);
    return {
      answer: null,
      puts: tuples.map((stored) => ({ location, fields: stored })),
      acts: tuples.length > 0,
    };
  }

  private move(result: (() => Result) | undefined, occasion: Occasion, background = this.isBackground): Move {
    const process = withBackground(this.item.content, background);
    return this.moves.make([{ process, result, isForced: true }], { ...occasion, mover: this.item });
  }
}

function requestOf(
  { program, steps, freshLocations }: Model,
  { content: process }: ProcessItem,
): Request | undefined {
  if (process.awaits !== undefined) {
    const pattern = { location: PER_KEYS, shape: BY_VALUE, wanted: [process.awaits] };
    return { kind: 'match', pattern, removes: true, idle: false, patience: Infinity, found: undefined };
  }
  try {
    freshLocations.wasNameSeen = false;
    const request = steps.request(process);
    if (request?.kind === 'out') putBy(program, request);
    if (freshLocations.wasNameSeen) throw dependsOnName(program.component(process.at));
    return request;
  } catch (error) {
    // Its step will meet the same error.
    if (asProgramError(error)) return undefined;
    throw error;
  }
}

function templatesOf(request: Request | undefined): readonly Template[] {
  switch (request?.kind) {
    case 'match':
      return [request];
    case 'choose':
      return request.templates;
    case 'update':
    case 'readall':
      return [{ pattern: request.pattern, removes: request.kind === 'update' }];
    case 'out':
    case 'pick':
    case 'newloc':
    case 'print':
    case undefined:
      return [];
  }
}
