import fc from 'fast-check';

const joined = (separator) => (parts) => parts.join(separator);
const value = fc.constantFrom('0', '1', '"x"', 'a', '0 + 1');
const formal = fc.constantFrom('_', '!_:number', '!_:string', '!_:location');
const fields = (field) => fc.array(field, { minLength: 1, maxLength: 2 }).map(joined(', '));

/** Probes that print their own line number when they match, among puts by every route that a tuple can take. */
export const tupleTraffic = (() => {
  const statement = (places) => {
    const place = fc.constantFrom(...places);
    return fc.oneof(
      fc.tuple(fields(value), place).map(([tuple, at]) => `out(${tuple})@${at}`),
      fc.tuple(value, place).map(([key, at]) => `update(${key}, !n from 0 to 1)@${at}`),
      value.map((only) => `out(${only})@s`),
      fc
        .tuple(fields(fc.oneof(value, formal)), place)
        .map(([template, at]) => `if readp(${template})@${at} { print(LINE) }`),
      fc
        .constantFrom('"0_0"', '"x_0"', '!_:string', '!_:number')
        .map((first) => `if readp(${first}, _, _, _)@s { print(LINE) }`),
    );
  };
  const inMain = fc.oneof(
    statement(['a', 'b', 'self']),
    fc.constantFrom('P(a)', 'P(b)', 'P(self)', 'eval(P(a))@b', 'par { P(a) }'),
  );
  return fc
    .tuple(
      fc.array(statement(['where', 'self', 'b']), { maxLength: 3 }),
      fc.array(inMain, { minLength: 1, maxLength: 8 }),
    )
    .map(([proc, main]) => [
      'newloc(a) newloc(b) newloc(s:service)',
      'proc P(where) {',
      ...proc,
      '}',
      ...main,
    ])
    .map((lines) => lines.map((line, index) => line.replace('LINE', String(index + 1))).join('\n'));
})();

/** Small edits of a text, as typing makes them. */
export function mutationsOf(texts) {
  const piece = fc.constantFrom(
    '',
    ...'(){}[],.;@!"=:_?-|\n'.split(''),
    ...' in | out | if | else | proc | par | return | on | x | 1 | /* | newloc '.split('|'),
  );
  const edit = fc.tuple(fc.nat(), fc.nat(12), piece);
  return fc
    .tuple(fc.constantFrom(...texts), fc.array(edit, { minLength: 1, maxLength: 3 }))
    .map(([text, edits]) =>
      edits.reduce((edited, [where, length, inserted]) => {
        const at = where % (edited.length + 1);
        return edited.slice(0, at) + inserted + edited.slice(at + length);
      }, text),
    );
}
