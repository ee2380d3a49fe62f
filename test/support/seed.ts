import fc from 'fast-check';

fc.configureGlobal({ seed: Number(process.env.KLAIM_TEST_SEED ?? 2026) });
