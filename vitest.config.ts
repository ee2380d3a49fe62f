import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/cluster/**', 'test/editor/**', 'test/package/**'],
    setupFiles: ['test/support/seed.ts'],
    // Many tests start the command, and some machines are slow. No test asserts on time.
    testTimeout: 120_000,
    isolate: false,
    maxWorkers: '100%',
  },
});
