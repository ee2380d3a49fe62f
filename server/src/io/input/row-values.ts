import type { InputParameter } from '../../model/operations.js';
import type { Value } from '../../model/values.js';
import { DecimalMarks } from './decimal-marks.js';
import type { DecimalMark } from './options.js';
import { Unreadable } from './source.js';
import { typedField } from './typed-field.js';

/** Gives a trigger's parameters their values from the rows of one file. */
export class RowValues {
  private readonly marks: DecimalMarks;

  constructor(
    private readonly parameters: readonly InputParameter[],
    /** For each parameter; -1 if it reads none. */
    private readonly columns: readonly number[],
    decimal: DecimalMark | undefined,
    delimiter?: string,
  ) {
    const numeric = columns.filter(
      (column, position) => column >= 0 && parameters[position]?.type === 'number',
    );
    this.marks = new DecimalMarks(numeric, decimal, delimiter === ';');
  }

  of(row: readonly string[]): Value[] | Unreadable {
    const { parameters, columns, marks } = this;
    const values = new Array<Value>(parameters.length);
    let problem: Unreadable | undefined;
    // It goes on after a bad field, since a later one may tell against a decimal mark.
    for (let position = 0; position < parameters.length; position++) {
      const parameter = parameters[position] as InputParameter;
      const column = columns[position] as number;
      const field = column < 0 ? '' : (row[column] ?? '');
      const number = parameter.type === 'number' ? marks.read(field, column, row) : undefined;
      const value = number ?? typedField(parameter, field);
      if (value instanceof Unreadable) problem ??= value;
      else values[position] = value;
    }
    if (problem) marks.distrust(row);
    return problem ?? values;
  }
}
