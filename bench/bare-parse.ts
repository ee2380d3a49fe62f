// Prints the median milliseconds of a parse alone: bare-parse langium|klaim FILE
import { readFileSync } from 'node:fs';
import { createLangiumParser } from 'langium';
import { createCoreServices } from '../server/src/language/klaim-module.js';

const [kind, file] = process.argv.slice(2);
const services = createCoreServices();
const parser = kind === 'langium' ? createLangiumParser(services) : services.parser.LangiumParser;
const text = readFileSync(file, 'utf8');

const times = Array.from({ length: 7 }, (_, round) => {
  const start = performance.now();
  // Each text differs, as after an edit.
  parser.parse(' '.repeat(round) + text);
  return performance.now() - start;
});
console.log(times.sort((a, b) => a - b)[3]);
