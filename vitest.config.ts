import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{src,tools}/**/*.test.{ts,tsx}'],
    // Tests share no state, and loading the engine once per worker is several times faster.
    isolate: false,
    // By default one core is left idle, which on two cores is half of them.
    maxWorkers: '100%',
    testTimeout: 120_000,
  },
});
