// npm run bench [-- GROUP…] measures ratios in one run, and prints them as Markdown.
import { cpus } from 'node:os';

const GROUPS = [
  'editor',
  'files',
  'streams',
  'event-time',
  'stored',
  'loops',
  'debugger',
  'timeline',
  'spaces',
  'growth',
  'memory',
  'verify',
];

const chosen = process.argv.length > 2 ? process.argv.slice(2) : GROUPS;
const unknown = chosen.find((group) => !GROUPS.includes(group));
if (unknown) {
  console.error(`There is no group '${unknown}'. The groups are: ${GROUPS.join(', ')}.`);
  process.exit(2);
}
console.log(`Node ${process.versions.node} on ${cpus().length} cores of ${cpus()[0].model}`);
for (const group of chosen) await import(`./${group}.mjs`);
