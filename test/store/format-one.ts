import { storedRuns } from '../formats/stored-runs.js';

export const formatOne = (name) => storedRuns.find((each) => each.format === '1' && each.name === name);
