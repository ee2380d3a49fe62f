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

/**
 * Processes that race for tuples, and print and keep what they got. Most take well over the 2,000 steps after
 * which turns get long. They read `RACING_INPUT`, and need a service `twice` that answers at once.
 */
export const racingPrograms = (() => {
  const key = fc.constantFrom('"a"', '"b"', 'i % 3');
  const statement = fc.oneof(
    key.map((k) => `out(${k}, me * 100000 + i)@box`),
    key.map((k) => `if inp(${k}, !x)@box { seen = (seen * 31 + x) % 1000003 }`),
    key.map((k) => `if readp(${k}, !x:number)@box { seen = (seen + x) % 1000003 } else { seen = seen + 1 }`),
    key.map((k) => `update(${k}, !n from 0 to (n * 7 + me) % 1000003)@sums seen = (seen + n) % 1000003`),
    fc.constantFrom(
      'in("lock")@box seen = Mix(seen, 3) out("lock")@box',
      'out("job", i)@box',
      'par { out("b", seen)@box }',
      'if i % 50 == 0 { par k in range(0, 140) { update("k", !n from 0 to (n * 3 + k + me) % 1009)@sums } }',
      'if i % 40 == 0 { newloc(reply) eval(Answer(reply))@box in(!x)@reply seen = seen + len(str(x)) }',
      'if i % 60 == 0 { out(i)@twice in(_, !x)@twice seen = seen + x }',
      'if i % 70 == 0 { seen = seen + sum(range(0, 5000)) }',
      'if i % 300 == 0 { big = range(0, 5000) par { out("big", me, big)@box } in("big", !x, big)@box update(big, !n from 0 to n * 2 + x)@box }',
      'if i % 90 == 0 { all = readall(_, _)@sums print(me, all) }',
      'for k in [1, 2, 3] { seen = (seen * k) % 1000003 }',
      'if i % 100 == 0 { print(me, i, seen) }',
      'assert(i < 450 or seen % 211 != 0)',
    ),
  );
  const body = fc.array(statement, { minLength: 1, maxLength: 5 }).map(joined('\n    '));
  return fc.tuple(fc.array(body, { minLength: 1, maxLength: 3 }), body, fc.constantFrom(20, 600, 1500)).map(
    ([workers, onRecord, turns]) => `newloc(box) newloc(sums) newloc(twice:service "./s.mjs")
proc Mix(x, depth) { if depth == 0 { return x } y = Mix((x * 3 + 1) % 1000003, depth - 1) return y + 1 }
proc Answer(reply) { out(reply)@reply }
daemon proc Clerk() { in("job", !j)@box update("jobs", !n from 0 to (n * 5 + j) % 1000003)@sums Clerk() }
out("lock")@box eval(Clerk())@self eval(Clerk())@self
${workers
  .map(
    (statements, me) => `par me in [${me}, ${me + 5}] {
  seen = 0
  for i in range(0, ${turns}) {
    ${statements}
  }
  print(me, seen)
}`,
  )
  .join('\n')}
on input(line) at i {
  me = len(line) seen = 0
  ${onRecord}
}`,
  );
})();

export const RACING_INPUT = Array.from({ length: 400 }, (_, line) => 'x'.repeat(line % 500)).join('\n');
