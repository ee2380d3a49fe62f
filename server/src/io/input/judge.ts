import { ProgramError } from '../../model/errors.js';
import type { Hashmap } from '../../model/process.js';
import { durationText, spanText } from '../../model/prose.js';
import { describe } from '../../model/value-text.js';
import type { Tuple, Value } from '../../model/values.js';
import type { Arrival } from '../../semantics/arrivals.js';
import type { Writer } from '../../semantics/hashmap.js';
import { evaluateConstant } from '../../semantics/params.js';
import type { Program, Trigger } from '../../semantics/program.js';
import { RunError } from '../../semantics/run-error.js';
import { Unreadable, type SourceRecord } from './source.js';

export class Late extends Unreadable {}

/** Makes an arrival of each record of one trigger, or says why it is bad. */
export class Judge {
  readonly late: number;
  private readonly bind: (fields: Tuple, number: number) => Hashmap;
  private readonly timeOf: ((variables: Hashmap) => Value) | undefined;
  private readonly bindTime: Writer | undefined;

  /** Throws a `RunError` for a `late` that is not a time. */
  constructor(
    program: Program,
    private readonly trigger: Trigger<'input'>,
    /** Where the data's clock stood when the run was resumed. */
    private readonly earliest: number,
  ) {
    const {
      index,
      span,
      operation: { by },
    } = trigger;
    this.bind = program.recordBinder(index);
    this.timeOf = by && program.clauseOf(index, by.value);
    this.bindTime = by?.variable === undefined ? undefined : program.layoutAt(index).writer(by.variable);
    const late = by?.late ? evaluateConstant(by.late, span, program.settings) : 0;
    if (typeof late !== 'number' || late < 0)
      throw new RunError(`'late' needs a time of zero or more, not ${describe(late)}.`, span, false);
    this.late = late;
  }

  /** `greatest` is of the times before it. */
  judge(record: SourceRecord, number: number, greatest: number): Arrival | Unreadable {
    if (record instanceof Unreadable) return record;
    const spout = this.trigger.index;
    const variables = this.bind(record, number);
    if (!this.timeOf) return { spout, variables, number, time: undefined };
    let time: Value;
    try {
      time = this.timeOf(variables);
    } catch (error) {
      if (!(error instanceof ProgramError)) throw error;
      return new Unreadable(`'by' fails for this record: ${error.message.replace(/\.$/, '')}`);
    }
    if (typeof time !== 'number') return new Unreadable(notATime(time));
    if (time < this.earliest)
      return new Unreadable(
        `this record is late, as the clock of the stored run is ${spanText(this.earliest - time)} ahead of it. That clock never goes back, whatever 'late' says: take the record out, or add an 'on error' with --upgrade`,
      );
    if (time < greatest - this.late) return new Late(tooLate(greatest - time));
    return { spout, variables: this.bindTime ? this.bindTime(variables, time) : variables, number, time };
  }
}

function notATime(value: Value): string {
  const advice =
    typeof value === 'string' ? '. Give the parameter the type time or number, as in ts:time' : '';
  return `'by' gives ${describe(value)} for this record, not a number of milliseconds${advice}`;
}

function tooLate(lag: number): string {
  return `this record is late, as an earlier one's time is ${spanText(lag)} ahead of it. Write late ${durationText(lag)} after 'by' to let it in`;
}
