import { execSync } from 'node:child_process';

// npm hands its own options down to scripts. With these a nested install would miss its folder or its
// tools, or fail in silence.
const INHERITED_OPTIONS =
  /^npm_config_(global|location|prefix|local_prefix|omit|production|dry_run|loglevel)$/i;

/** Runs npm through the shell, as it is a batch file on Windows. Its output goes to stderr. */
export function npm(commandLine, cwd = '.') {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !INHERITED_OPTIONS.test(name)),
  );
  execSync(`npm ${commandLine}`, { cwd, env, stdio: ['ignore', 2, 2] });
}
