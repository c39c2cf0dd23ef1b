// A workload's ready replicas and skew over time, read backwards out of the journal.
import { changeCount } from '../../base/groups.ts';
import { own } from '../../base/json.ts';
import type { Engine } from '../../engine/engine.ts';
import type { Change } from '../../engine/runtime/trace.ts';
import { podsSelectedBy } from '../../engine/server/selection.ts';
import { isActive, isReady } from '../../kube/pod.ts';
import { matchesSelector } from '../../kube/selectors.ts';
import type { Deployment, Node, Pod } from '../../kube/types.ts';
import { ZONE_LABEL } from '../../kube/well-known.ts';

/** Changes that are closer together than one such part of the run show as the last of them. */
const MAX_POINTS = 300;

export interface Point {
  at: number;
  ready: number;
  /** Its pods in the fullest domain, less those in the emptiest. */
  skew: number;
}

export interface Series {
  /** Of the workload's first spread constraint, or the zone. */
  topologyKey: string;
  /** Oldest first. Each holds until the next. */
  points: Point[];
}

type Replicated = Pick<Deployment, 'metadata' | 'spec'>;

/** The numbers of one moment. Changes are undone one by one. */
class ReplicaCounts {
  private ready = 0;
  private readonly podsOn = new Map<string, number>();
  private readonly domains = new Map<string, string>();
  private readonly workload: Replicated;
  private readonly topologyKey: string;

  constructor(workload: Replicated, topologyKey: string) {
    this.workload = workload;
    this.topologyKey = topologyKey;
  }

  countPod(pod: Pod | undefined, sign: 1 | -1): void {
    const { metadata, spec } = this.workload;
    if (!pod?.spec.nodeName || pod.metadata.namespace !== metadata.namespace || !isActive(pod)) return;
    if (!matchesSelector(spec.selector, pod.metadata.labels)) return;
    if (isReady(pod)) this.ready += sign;
    changeCount(this.podsOn, pod.spec.nodeName, sign);
  }

  setNode(name: string, node: Node | undefined): void {
    const domain = own(node?.metadata.labels, this.topologyKey);
    if (domain === undefined) this.domains.delete(name);
    else this.domains.set(name, domain);
  }

  undo({ kind, key, before, after }: Change): void {
    if (kind === 'Node') return this.setNode(key, before as Node | undefined);
    this.countPod(after as Pod | undefined, -1);
    this.countPod(before as Pod | undefined, 1);
  }

  pointAt(at: number): Point {
    const counts = new Map<string, number>();
    for (const [node, domain] of this.domains)
      counts.set(domain, (counts.get(domain) ?? 0) + (this.podsOn.get(node) ?? 0));
    const skew = counts.size > 0 ? Math.max(...counts.values()) - Math.min(...counts.values()) : 0;
    return { at, ready: this.ready, skew };
  }
}

/** From `since`, or from as far back as the journal reaches, up to the engine's present. */
export function seriesOf({ api, context, trace, clock }: Engine, workload: Replicated, since: number): Series {
  const topologyKey = workload.spec.template.spec.topologySpreadConstraints?.[0]?.topologyKey ?? ZONE_LABEL;
  const replicas = new ReplicaCounts(workload, topologyKey);
  for (const node of api.list('Node')) replicas.setNode(node.metadata.name, node);
  for (const pod of podsSelectedBy(context, workload.metadata.namespace, workload.spec.selector))
    replicas.countPod(pod, 1);

  const start = Math.max(since, trace.isWhole ? since : (trace.get(trace.dropped + 1)?.at ?? since));
  const grain = Math.max(1, (clock.now() - start) / MAX_POINTS);
  const points: Point[] = [];
  for (const { at, change } of trace.newestFirst()) {
    if (at <= start) break;
    if (change?.kind !== 'Pod' && change?.kind !== 'Node') continue;
    if ((points.at(-1)?.at ?? Infinity) - at >= grain) points.push(replicas.pointAt(at));
    replicas.undo(change);
  }
  points.push(replicas.pointAt(start));
  const isNews = ({ ready, skew }: Point, i: number, all: Point[]): boolean =>
    i === 0 || ready !== all[i - 1].ready || skew !== all[i - 1].skew;
  return { topologyKey, points: points.reverse().filter(isNews) };
}
