// What holds things up now, and what will later.
import { explainWaiting } from '../../insight/import/outcome.ts';
import { type Obstacle, obstaclesOf } from '../../insight/obstacles/index.ts';
import { type Trap, trapsOf } from '../../insight/traps/index.ts';
import type { Ref } from '../../insight/workload.ts';
import type { Session } from '../session.ts';

export function obstacles({ run }: Session, { kind, key }: Ref): Obstacle[] {
  const { api } = run.cluster.engine;
  const object = api.get(kind, key);
  const explained = (obstacle: Obstacle): Obstacle => {
    const pod = obstacle.type === 'pending' && obstacle.see && api.get('Pod', obstacle.see.key);
    return pod ? { ...obstacle, sentence: explainWaiting(run.cluster, [pod]).why } : obstacle;
  };
  return object ? obstaclesOf({ api, journal: run }, object).map(explained) : [];
}

export function traps({ run }: Session, { kind, key }: Ref): Trap[] {
  const { api } = run.cluster.engine;
  const workload = api.get(kind, key);
  return workload ? trapsOf(api, workload) : [];
}
