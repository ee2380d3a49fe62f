import { openSources } from '../../server/src/io/input/open-sources.js';
import { Model } from '../../server/src/verify/model.js';
import { Search } from '../../server/src/verify/search.js';
import { ServiceAnswers } from '../../server/src/verify/service-answers.js';
import { verify } from '../../server/src/verify/verify.js';
import { programOf } from '../support/run.js';

export function verdictOf(text, { services = {}, inputs = {}, maxStates = undefined, ...options } = {}) {
  const program = programOf(text, options);
  const sources = openSources(program, { inputs: new Map(Object.entries(inputs)) });
  return verify(program, { services: new Map(Object.entries(services)), sources }, { maxStates });
}

export const statusOf = async (text, options = {}) => (await verdictOf(text, options)).status;

/** The kinds of fault in the whole state space, where `verify` stops at the first. */
export async function faultsOf(text, { isReduced }) {
  const search = new Search(
    new Model(programOf(text), [], new ServiceAnswers(new Map()), isReduced),
    1_000_000,
  );
  const kinds = new Set();
  for await (const { kind } of search.findings(() => undefined)) kinds.add(kind);
  return [...kinds].sort();
}
