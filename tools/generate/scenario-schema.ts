// Writes the JSON Schema that editors use for scenario files.
import { writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { scenarioJsonSchema } from '../../src/scenario/format/schema.ts';

const filepath = 'public/scenario.schema.json';
const options = await resolveConfig(filepath);
writeFileSync(filepath, await format(JSON.stringify(scenarioJsonSchema()), { ...options, filepath }));
