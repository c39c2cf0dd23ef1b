import { core } from './core.ts';
import { kubernetes } from './kubernetes.ts';
import { networking } from './network.ts';
import { byName, type Overload } from './overloads.ts';
import { strings } from './strings.ts';
import { time } from './time.ts';

/** The functions that a Kubernetes 1.34 API server accepts in a new expression. */
export const FUNCTIONS: ReadonlyMap<string, readonly Overload[]> = byName([
  core,
  strings,
  time,
  kubernetes,
  networking,
]);
