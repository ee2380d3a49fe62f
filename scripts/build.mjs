// Generates the parser from the grammar, and bundles the command and the extension into dist/.
import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { build } from 'esbuild';

execFileSync(
  process.execPath,
  ['node_modules/langium-cli/bin/langium.js', 'generate', '--file', 'server/langium-config.json'],
  {
    stdio: ['ignore', 'ignore', 'inherit'],
  },
);

const shared = { bundle: true, platform: 'node', format: 'cjs', target: 'node20.19', logLevel: 'warning' };

await build({
  ...shared,
  entryPoints: ['server/src/cli/main.ts'],
  outfile: 'dist/klaim.cjs',
  banner: { js: '#!/usr/bin/env node' },
});
chmodSync('dist/klaim.cjs', 0o755);
