// Generates the parser and the AST's types from the grammar.
import { spawnSync } from 'node:child_process';

const { status, stdout, stderr } = spawnSync(
  process.execPath,
  ['node_modules/langium-cli/bin/langium.js', 'generate', '--file', 'server/langium-config.json'],
  { encoding: 'utf8' },
);
if (status !== 0) {
  console.error(stdout + stderr);
  process.exit(1);
}
