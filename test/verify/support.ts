import { openSources } from '../../server/src/io/input/open-sources.js';
import { planOf } from '../../server/src/verify/input-plan.js';
import { Model } from '../../server/src/verify/model.js';
import { Records } from '../../server/src/verify/records.js';
import { Search } from '../../server/src/verify/search.js';
import { ServiceAnswers } from '../../server/src/verify/service-answers.js';
import { verify } from '../../server/src/verify/verify.js';
import { programOf } from '../support/run.js';

function setUp(text, { services = {}, inputs = {}, ...options }) {
  const program = programOf(text, options);
  const sources = openSources(program, { inputs: new Map(Object.entries(inputs)) });
  return [program, { services: new Map(Object.entries(services)), sources }];
}

export const verdictOf = (text, options = {}) => verify(...setUp(text, options), options);

export const statusOf = async (text, options = {}) => (await verdictOf(text, options)).status;

/** One search under one reduction, where `verify` combines several. */
export async function searchOf(text, reduction, options) {
  const [program, { services, sources }] = setUp(text, options);
  const input = planOf(program, await (await Records.read(sources)).arrivals(program));
  return Search.run(new Model({ program, input, answers: new ServiceAnswers(services) }, reduction), options);
}
