import type { InputParameter } from '../../model/operations.js';
import type { Value } from '../../model/values.js';
import { detached } from '../../semantics/values/texts.js';
import { DecimalMarks } from './decimal-marks.js';
import type { DecimalMark } from './options.js';
import { Unreadable } from './source.js';
import { typedField } from './typed-field.js';

/** A parameter, with what would otherwise be asked about it in every row. */
interface Field {
  readonly parameter: InputParameter;
  readonly column: number;
  readonly isText: boolean;
  readonly isNumber: boolean;
}

/** Gives a trigger's parameters their values from the rows of one file. */
export class RowValues {
  private readonly fields: readonly Field[];
  private readonly marks: DecimalMarks;

  /** `columns` has one for each parameter; -1 if it reads none. */
  constructor(
    parameters: readonly InputParameter[],
    columns: readonly number[],
    decimal: DecimalMark | undefined,
    delimiter?: string,
  ) {
    this.fields = parameters.map((parameter, position) => {
      const column = columns[position] as number;
      return {
        parameter,
        column,
        isText: !parameter.type,
        isNumber: parameter.type === 'number' && column >= 0,
      };
    });
    const numeric = this.fields.filter(({ isNumber }) => isNumber).map(({ column }) => column);
    this.marks = new DecimalMarks(numeric, decimal, delimiter === ';');
  }

  of(row: readonly string[]): Value[] | Unreadable {
    const { fields, marks } = this;
    const values = new Array<Value>(fields.length);
    let problem: Unreadable | undefined;
    // It goes on after a bad field, since a later one may tell against a decimal mark.
    for (let position = 0; position < fields.length; position++) {
      const { parameter, column, isText, isNumber } = fields[position] as Field;
      const text = column < 0 ? '' : (row[column] ?? '');
      if (isText) {
        values[position] = detached(text);
        continue;
      }
      const value = (isNumber ? marks.read(text, column, row) : undefined) ?? typedField(parameter, text);
      if (value instanceof Unreadable) problem ??= value;
      else values[position] = value;
    }
    if (problem) marks.distrust(row);
    return problem ?? values;
  }
}
