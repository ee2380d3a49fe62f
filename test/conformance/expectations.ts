import { existsSync, readFileSync } from 'node:fs';
import { CASES, programsIn } from '../support/files.js';

const expectationOf = ({ path }) => path.replace(/klaim$/, 'expect.json');

// The others are used by a case.
export const cases = programsIn(CASES)
  .filter((program) => existsSync(expectationOf(program)))
  .map((program) => ({ ...program, expected: JSON.parse(readFileSync(expectationOf(program), 'utf8')) }));

// A case that injects its own faults counts deliveries, which further options would change. One that is `plainOnly` shows an order that a seed does not keep.
export const runs = cases.filter(
  ({ expected }) => !expected.command && !expected.plainOnly && !expected.args?.includes('--fail'),
);

const sortedKeys = (_, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
const bag = (items) => items?.map((item) => JSON.stringify(item, sortedKeys)).sort();
const only = (object, like, view = (value) => value) =>
  Object.fromEntries(Object.keys(like).map((key) => [key, view(object?.[key])]));
const findings = ({ diagnostics }, level) =>
  diagnostics.filter(({ severity }) => severity === level).map(({ code, line }) => ({ code, line }));

/** For each key of a case's expectation: what the product gave and what is wanted, in comparable form. */
const VIEWS = {
  status: (result, wanted) => [result.status, wanted],
  printed: (result, wanted) => [result.printed, wanted],
  printedAnyOrder: (result, wanted) => [bag(result.printed), bag(wanted)],
  spaces: (result, wanted) => [only(result.spaces, wanted, bag), only(wanted, wanted, bag)],
  outputs: (result, wanted) => [only(result.outputs, wanted, bag), only(wanted, wanted, bag)],
  variables: (result, wanted) => [only(result.variables, wanted), wanted],
  blockedLines: (result, wanted) => [bag(result.blocked.map(({ line }) => line)), bag(wanted)],
  errorLine: (result, wanted) => [result.error?.line, wanted],
  tests: (result, wanted) => [result.tests.map(({ name, status }) => ({ name, status })), wanted],
  unreached: (result, wanted) => [result.unreached, wanted],
  diagnostics: (result, wanted) => [bag(findings(result, 'error')), bag(wanted)],
  warnings: (result, wanted) => [bag(findings(result, 'warning')), bag(wanted)],
  components: (result, wanted) => [
    result.components.map((component, index) => only(component, wanted[index] ?? component)),
    wanted,
  ],
};

export function expectResult(expect, { status, stdout, stderr }, expected) {
  expect(status, stderr).toBe(expected.exit);
  for (const part of expected.stderr ?? []) expect(stderr.toLowerCase()).toContain(part.toLowerCase());
  for (const key of Object.keys(expected).filter(
    (key) => !['command', 'args', 'exit', 'stderr', 'plainOnly'].includes(key),
  )) {
    const [given, wanted] = VIEWS[key](JSON.parse(stdout), expected[key]);
    expect(given, key).toEqual(wanted);
  }
}
