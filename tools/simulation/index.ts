// npm run simulate -- [--runs N] [--from SEED] [--length N], or --seed SEED to see one run's commands.
// With --shapes, ill-shaped objects take the place of the commands.
import { parseArgs } from 'node:util';
import { countOption, runTool } from '../options.ts';
import { throwShapes } from './shapes.ts';
import { simulate } from './simulate.ts';

await runTool(async () => {
  const { values } = parseArgs({
    options: {
      runs: { type: 'string', default: '100' },
      from: { type: 'string', default: '1' },
      length: { type: 'string', default: '60' },
      seed: { type: 'string' },
      shapes: { type: 'boolean' },
    },
  });
  const length = countOption('length', values.length);
  const first = values.seed ? countOption('seed', values.seed) : countOption('from', values.from);
  const runs = values.seed ? 1 : countOption('runs', values.runs);

  let failed = 0;
  for (let seed = first; seed < first + runs; seed++) {
    const { lines, faults } = await (values.shapes ? throwShapes : simulate)(seed, length);
    if (values.seed) console.log(lines.join('\n'));
    if (faults.length === 0) continue;
    failed++;
    console.log(
      `Seed ${seed} fails (npm run simulate -- --seed ${seed} --length ${length}${values.shapes ? ' --shapes' : ''}):\n  ${faults.join('\n  ')}`,
    );
  }
  console.log(`${runs - failed} of ${runs} runs of ${length} commands kept every invariant.`);
  return failed === 0;
});
