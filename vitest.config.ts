import { defineConfig } from 'vitest/config';

/** They go through every case, or every prefix of one. `--mode long` runs these alone. */
const LONG = ['test/conformance/*.test.ts', 'test/lsp/half-typed.test.ts'];

export default defineConfig(({ mode }) => ({
  test: {
    include: mode === 'long' ? LONG : ['test/**/*.test.ts'],
    exclude: ['test/cluster/**', 'test/editor/**', 'test/package/**', ...(mode === 'long' ? [] : LONG)],
    setupFiles: ['test/support/seed.ts'],
    // Many tests start the command, and some machines are slow. No test asserts on time.
    testTimeout: 120_000,
    isolate: false,
    maxWorkers: '100%',
  },
}));
