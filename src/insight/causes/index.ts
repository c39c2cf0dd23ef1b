export { type Clause, clauseOf, describeEntry } from './describe.ts';
