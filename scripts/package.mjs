// Packs the built extension as NAME-VERSION.vsix.
import { readFileSync, writeFileSync } from 'node:fs';
import { createVSIX } from '@vscode/vsce';

// The extension's page in VS Code cannot follow relative paths, so images are inlined and links become text.
const readmePath = 'dist/README.md';
const readme = readFileSync('README.md', 'utf8')
  .replace(/\]\((docs\/images\/[^)]+\.png)\)/g, (_, path) => {
    return `](data:image/png;base64,${readFileSync(path, 'base64')})`;
  })
  .replace(/(?<!!)\[([^\]\n]+)\]\((?!\w+:|#)[^)\s]+\)/g, '$1');
writeFileSync(readmePath, readme);

await createVSIX({
  readmePath,
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
