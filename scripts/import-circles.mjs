// Fails if source files import each other in a circle, be it only for types.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import typescript from 'typescript';

const sources = ['server/src', 'client']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
  .filter((path) => path.endsWith('.ts'));

function importsOf(path) {
  return typescript
    .preProcessFile(readFileSync(path, 'utf8'))
    .importedFiles.map(({ fileName }) => join(dirname(path), fileName.replace(/\.js$/, '.ts')))
    .filter((imported) => imported.endsWith('.ts') && existsSync(imported));
}

const finished = new Set();
function visit(path, trail) {
  if (trail.includes(path)) {
    console.error(`A circle of imports: ${[...trail.slice(trail.indexOf(path)), path].join(' → ')}`);
    process.exitCode = 1;
  } else if (!finished.has(path)) {
    for (const imported of importsOf(path)) visit(imported, [...trail, path]);
    finished.add(path);
  }
}
for (const path of sources) visit(path, []);
