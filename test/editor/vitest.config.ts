import { defineConfig } from 'vitest/config';

const project = (name: string, include: string[]) => ({ extends: true as const, test: { name, include } });

export default defineConfig({
  test: {
    root: import.meta.dirname,
    reporters: 'verbose',
    fileParallelism: false,
    testTimeout: 180_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 100 } },
    projects: [
      project('tests', ['*.test.ts', 'keyboard/*.test.ts']),
      project('cluster', ['cluster/*.test.ts']),
      project('screenshots', ['screenshots/*.ts']),
    ],
  },
});
