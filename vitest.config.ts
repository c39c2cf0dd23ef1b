import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{src,tools}/**/*.test.{ts,tsx}'],
    // Tests share no state, and loading the engine once per worker is several times faster.
    isolate: false,
    testTimeout: 120_000,
  },
});
