// What holds things up now, and what will later.
import { type Obstacle, obstaclesOf } from '../../insight/obstacles/index.ts';
import { type Trap, trapsOf } from '../../insight/traps/index.ts';
import { listWorkloads, type Ref, refId, refTo } from '../../insight/workload.ts';
import type { Session } from '../session.ts';

export function obstacles({ run }: Session, { kind, key }: Ref): Obstacle[] {
  const { api } = run.cluster.engine;
  const object = api.get(kind, key);
  return object ? obstaclesOf({ api, journal: run }, object) : [];
}

export function traps({ run }: Session, { kind, key }: Ref): Trap[] {
  const { api } = run.cluster.engine;
  const workload = api.get(kind, key);
  return workload ? trapsOf(api, workload) : [];
}

/** The worst trap of each workload that has any, by its id. */
export function worstTraps({ run }: Session): Map<string, Trap> {
  const { api } = run.cluster.engine;
  return new Map(
    listWorkloads(api).flatMap((workload) =>
      trapsOf(api, workload)
        .slice(0, 1)
        .map((trap) => [refId(refTo(workload)), trap] as const),
    ),
  );
}
