// Where pods that fit nowhere wait, until a change comes that could help them.
import { isFinished } from '../../kube/pod.ts';
import type { Node, Pod } from '../../kube/types.ts';
import { defineStateMap, type StateMap } from '../runtime/slots.ts';
import type { Change } from '../runtime/trace.ts';
import type { Context, Reader } from '../server/api.ts';
import { countsAlike, filtersAlike } from './cache/cache.ts';
import { demandOf } from './cache/demand.ts';
import type { SchedulerSettings } from './config/settings.ts';
import { replicaKey } from './planner.ts';
import type { Hint, Hints, SchedulerPlugin } from './plugin.ts';

/** One of the named hints, or a kind. */
export type Topic = Exclude<keyof Hints, 'kinds' | 'object'> | (string & {});

const always = (): boolean => true;
const ANY_CHANGE: Hints = { podPlaced: always, podRemoved: always, podChanged: always, node: always };
/** Stands for the refusing plugins where there were none: no nodes, or an error. */
export const NO_PLUGIN: SchedulerPlugin = { name: '', sameForReplicas: true, hints: ANY_CHANGE };

/** By the pod's key, the names of the plugins that refused it. The pod that has waited longest comes first. */
const refusals = defineStateMap<readonly string[]>('scheduler-unschedulable');

const holdsPlace = (pod: Pod | undefined): boolean => pod?.spec.nodeName !== undefined && !isFinished(pod);

function hasShrunk(before: Pod, after: Pod): boolean {
  const had = demandOf(before).requests;
  const has = demandOf(after).requests;
  return had !== has && had.names().some((name) => has.get(name) < had.get(name));
}

/** Which hints a change concerns. Most concern none, such as a heartbeat or a pod turning ready. */
export function topicsOf(change: Change): Topic[] {
  if (change.kind === 'Node') {
    const { before, after } = change as Change<Node>;
    return before && after && filtersAlike(before, after) ? [] : ['node'];
  }
  if (change.kind !== 'Pod') return [change.kind];
  const { before, after } = change as Change<Pod>;
  if (before && holdsPlace(before)) {
    if (!after || !holdsPlace(after)) return ['podRemoved'];
    if (countsAlike(before, after)) return [];
    return hasShrunk(before, after) ? ['podChanged', 'podShrank'] : ['podChanged'];
  }
  // A nominated pod that loses its nomination, or is bound to another node, frees room too.
  const nominated = before?.status.nominatedNodeName;
  if (nominated && nominated !== (after?.spec.nodeName ?? after?.status.nominatedNodeName)) return ['roomReleased'];
  return holdsPlace(after) ? ['podPlaced'] : [];
}

/** Replicas that the same plugins refused. One look at a change does for all of them. */
interface RefusedGroup {
  readonly key: string;
  /** The first of them, which stands for all. */
  readonly pod: Pod;
  readonly hints: Map<Topic, Hint[]>;
  readonly members: Set<Member>;
}

interface Member {
  readonly key: string;
  /** Lower for a pod that has waited longer. */
  readonly number: number;
  readonly group: RefusedGroup;
}

function hintsByTopic(plugins: readonly SchedulerPlugin[]): Map<Topic, Hint[]> {
  const byTopic = new Map<Topic, Hint[]>([['roomReleased', [always]]]);
  const add = (topic: Topic, hint: Hint): unknown => byTopic.set(topic, [...(byTopic.get(topic) ?? []), hint]);
  for (const { hints: { kinds = [], object = always, ...named } = ANY_CHANGE } of plugins) {
    for (const [topic, hint] of Object.entries(named)) add(topic, hint as Hint);
    for (const kind of kinds) add(kind, object);
  }
  return byTopic;
}

/** The refusals are state. The groups only make them quick to go through, and are rebuilt from them and the pods. */
export class UnschedulablePods {
  private readonly api: Reader;
  private readonly plugins: readonly SchedulerPlugin[];
  private readonly refusals: StateMap<readonly string[]>;
  private readonly groups = new Map<string, RefusedGroup>();
  private readonly groupsByTopic = new Map<Topic, Set<RefusedGroup>>();
  private readonly hintsByPlugins = new Map<string, Map<Topic, Hint[]>>();
  private readonly members = new Map<string, Member>();
  private issued = 0;

  constructor({ api, state }: Context, settings: SchedulerSettings) {
    this.api = api;
    this.plugins = [NO_PLUGIN, ...settings.plugins];
    this.refusals = state(refusals);
    for (const key of this.refusals.keys()) this.join(key, this.issued++);
    api.observe('Pod', ({ key }) => {
      const member = this.leave(key);
      if (member) this.join(key, member.number);
    });
  }

  get isEmpty(): boolean {
    return this.refusals.size === 0;
  }

  /** Keeps a pod until a hint of one of the plugins that refused it says that a change could help. */
  add(key: string, plugins: readonly string[]): void {
    this.remove(key);
    this.refusals.set(key, plugins);
    this.join(key, this.issued++);
  }

  /** Returns whether the pod was here. */
  remove(key: string): boolean {
    this.leave(key);
    return this.refusals.delete(key);
  }

  /** The keys of the pods that a change could help, the longest waiting first. */
  helpedBy(change: Change, topic: Topic): string[] {
    return [...(this.groupsByTopic.get(topic) ?? [])]
      .filter(({ hints, pod }) => hints.get(topic)?.some((hint) => hint(change, pod, this.api)))
      .flatMap(({ members }) => [...members])
      .sort((a, b) => a.number - b.number)
      .map(({ key }) => key);
  }

  private join(key: string, number: number): void {
    const pod = this.api.get('Pod', key);
    if (!pod) return;
    const names = this.refusals.get(key) ?? [];
    const plugins = this.plugins.filter(({ name }) => names.includes(name));
    const replicas = plugins.every((plugin) => plugin.sameForReplicas) ? replicaKey(pod) : undefined;
    const member = { key, number, group: this.groupFor(pod, plugins, replicas ?? key) };
    member.group.members.add(member);
    this.members.set(key, member);
  }

  private groupFor(pod: Pod, plugins: readonly SchedulerPlugin[], replicas: string): RefusedGroup {
    const names = plugins.map(({ name }) => name).join();
    const key = `${names} ${replicas}`;
    let group = this.groups.get(key);
    if (group) return group;
    const hints = this.hintsByPlugins.get(names) ?? hintsByTopic(plugins);
    this.hintsByPlugins.set(names, hints);
    this.groups.set(key, (group = { key, pod, hints, members: new Set() }));
    for (const topic of group.hints.keys()) {
      this.groupsByTopic.set(topic, (this.groupsByTopic.get(topic) ?? new Set<RefusedGroup>()).add(group));
    }
    return group;
  }

  private leave(key: string): Member | undefined {
    const member = this.members.get(key);
    if (!member) return undefined;
    const { group } = member;
    this.members.delete(key);
    group.members.delete(member);
    if (group.members.size === 0) {
      this.groups.delete(group.key);
      for (const topic of group.hints.keys()) this.groupsByTopic.get(topic)?.delete(group);
    }
    return member;
  }
}
