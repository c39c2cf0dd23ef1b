export { type Clause, clauseOf, describeEntry } from './describe.ts';
export { type Causes, causesOf, type Chain, chainTo, type Link } from './chain.ts';
export { type Journal, journalOf } from './journal.ts';
