// The one place that wires an engine and its plug-ins into a cluster.
import { isRecord } from './base/json.ts';
import { loadOnce } from './base/load-once.ts';
import { toServedVersion } from './builders/alpha-resources.ts';
import type { CommandResult, Io } from './clients/io.ts';
import { builtInControllers } from './engine/built-in-controllers.ts';
import { leaseWithHeartbeats } from './engine/controllers/node-lifecycle/leases.ts';
import { timersKind } from './engine/controllers/timers.ts';
import { type Breathe, Driver } from './engine/driver.ts';
import { Engine } from './engine/engine.ts';
import type { RequestOptions, RequestResult } from './engine/network/library-request.ts';
import type { Plugin } from './engine/plugin.ts';
import type { Task } from './engine/runtime/tasks.ts';
import { createScheduler, type Explanation, type Scheduler, schedulerConfigObject } from './engine/scheduler/index.ts';
import { builtInAdmission } from './engine/server/admission/index.ts';
import type { Reader, Tools } from './engine/server/api.ts';
import { initialObjects } from './engine/server/bootstrap.ts';
import { receive } from './engine/server/decode.ts';
import { builtInKinds } from './engine/server/kinds/index.ts';
import { checkLoadable } from './engine/server/loadable.ts';
import type { ForkOptions, Simulation } from './engine/simulation.ts';
import { emptyState, restoreState, type Snapshot, type State } from './engine/state.ts';
import { terminalOf } from './engine/terminal-state.ts';
import type { KindId, KubeObject, Manifest, ObjectOf, Pod } from './kube/types.ts';

const loadClients = loadOnce(() => import('./cluster-clients.ts'));

export interface ClusterOptions {
  /** The same seed and the same calls give the same cluster. 1 by default. */
  seed?: number;
  /** When a new cluster's clock starts, in milliseconds since 1970. The first moment of 2025 by default. */
  now?: number;
  /** A `KubeSchedulerConfiguration`. */
  schedulerConfig?: object;
  plugins?: readonly Plugin[];
  /** Starts from what `snapshot()` answered, instead of from a new cluster. */
  snapshot?: Snapshot;
  /** Freezes stored objects, and lets a controller's own faults through instead of retrying it. For tests. */
  strict?: boolean;
}

/** What the host adds: the library hands in everything at once, and the app as it is loaded. */
export interface HostOptions extends ClusterOptions {
  tools: Tools;
  renderers?: Io['renderers'];
  programs?: Io['programs'];
  breathe?: Breathe;
  /** The cluster settles before its first command, so that the command finds a preset's nodes and pods running. */
  settlesFirst?: boolean;
  /** What else to load with objects that were restored without all they need. */
  standInsFor?(api: Reader, restored: readonly KubeObject[]): Manifest[];
}

export class Cluster implements Simulation {
  readonly engine: Engine;
  readonly driver: Driver;
  readonly scheduler: Scheduler;
  private readonly options: HostOptions;
  private lastExitCode = 0;
  private mustSettle: boolean;

  constructor(
    { snapshot, ...options }: HostOptions,
    state: State | undefined = snapshot && restoreState(snapshot),
    original?: Cluster,
  ) {
    const { seed = 1, now, schedulerConfig, plugins = [], tools, strict, breathe } = options;
    this.options = options;
    this.mustSettle = original?.mustSettle ?? options.settlesFirst ?? false;
    this.scheduler = createScheduler(
      plugins.flatMap((plugin) => plugin.scheduler ?? []),
      original?.scheduler,
    );
    const builtIn = {
      kinds: [...builtInKinds, timersKind, leaseWithHeartbeats],
      admission: builtInAdmission,
      controllers: builtInControllers,
    };
    this.engine = new Engine(state ?? emptyState(seed, now), {
      plugins: [builtIn, this.scheduler, ...plugins],
      tools,
      strict,
    });
    this.driver = new Driver(this.engine, breathe);
    if (state) return;

    this.engine.act('start the cluster', () => {
      this.engine.load(initialObjects);
      if (schedulerConfig)
        this.engine.api.create(schedulerConfigObject(schedulerConfig), { fieldValidation: 'Strict' });
    });
  }

  /** Restores objects as a cluster stored them, in any order. No admission runs and no time passes. */
  load(objects: readonly Manifest[]): void {
    const { engine, options } = this;
    checkLoadable(objects);
    const restored = (objects as KubeObject[]).map(toServedVersion);
    engine.act(`load ${objects.length} objects`, () => {
      engine.load(restored);
      const standIns = options.standInsFor?.(engine.api, restored) ?? [];
      if (standIns.length > 0) engine.load(standIns);
    });
  }

  /** What the scheduler would do with this unbound, already admitted pod now. Changes nothing. */
  explain(pod: Manifest): Explanation {
    if (!isRecord(pod)) throw new Error('explain takes a pod');
    const { context } = this.engine;
    const kind = context.api.kinds.get('Pod');
    return this.scheduler.explain((kind ? receive(kind, pod) : pod) as Pod, context);
  }

  /** Runs one command with the terminal's kubeconfig, at first an administrator's. One that waits moves the clock until it is done. */
  async kubectl(
    argv: readonly string[],
    { stdin = '', files }: Partial<Pick<Io, 'stdin' | 'files'>> = {},
  ): Promise<CommandResult> {
    const { kubectl, terminalLocator, terminalMachine, connect } = await loadClients();
    const terminal = terminalOf(this.engine.context);
    const locate = files ? undefined : terminalLocator(terminal);
    return this.runCommand(`kubectl ${argv.join(' ')}`, (io) =>
      kubectl(argv, connect(this.engine), { ...io, stdin, files, locate, machine: terminalMachine(terminal) }),
    );
  }

  /**
   * Runs text in the terminal's shell, after writing `files`. Variables, files and the working folder last from call to
   * call. It moves the clock while it waits, and leaves background jobs running.
   */
  async shell(
    script: string,
    { stdin = '', files }: Partial<Pick<Io, 'stdin' | 'files'>> = {},
  ): Promise<CommandResult> {
    if (typeof script !== 'string') throw new TypeError('shell takes the text of a script');
    const { runLine, connect } = await loadClients();
    const { engine, options, lastExitCode: status } = this;
    const terminal = terminalOf(engine.context);
    const around = { stdin, files, status, programs: options.programs, terminal, letsClusterReact: true };
    const result = await this.runCommand(script, (io) => runLine(script, connect(engine), { ...io, ...around }));
    this.lastExitCode = result.exitCode;
    return result;
  }

  /** Sends one request to a URL, or to `service/NAME` or `ingress/NAME`, and returns how it went. No time passes. */
  async request(to: string, options: RequestOptions = {}): Promise<RequestResult> {
    const { sendRequest, networkOf } = await loadClients();
    return this.engine.act(`request ${to}`, () => sendRequest(to, options, networkOf(this.engine.context)));
  }

  /** Moves the simulated clock. */
  advance(ms: number): Promise<void> {
    return this.driver.advance(ms);
  }

  /** Moves the clock until no object has changed for five simulated seconds. Rejects after a simulated hour. */
  settle(): Promise<void> {
    return this.driver.settle();
  }

  /** The objects of a kind, by namespace and name. They are the cluster's own: do not change them. */
  list<K extends KindId>(kind: K, { namespace }: { namespace?: string } = {}): ObjectOf<K>[] {
    const { api } = this.engine;
    const named = api.kinds.all().filter(({ id, kind: name }) => id === kind || name === kind);
    const found = named.find(({ id }) => api.count(id) > 0) ?? named[0];
    return found ? ([...api.list(found.id, found.namespaced ? namespace : undefined)] as ObjectOf<K>[]) : [];
  }

  /** An independent copy, which goes on exactly as this cluster would. Commands that are waiting stay behind. */
  fork({ breathe = this.options.breathe, ...options }: ForkOptions = {}): Cluster {
    return new Cluster({ ...this.options, breathe }, this.engine.copyState(options), this);
  }

  /** All that lasts of the cluster, as plain JSON. */
  snapshot(): Snapshot {
    return this.engine.snapshot();
  }

  private async runCommand(summary: string, start: (io: Io) => Task<number>): Promise<CommandResult> {
    if (this.mustSettle) {
      this.mustSettle = false;
      await this.settle();
    }
    let [stdout, stderr] = ['', ''];
    let early: { value: number } | undefined;
    const task = start({
      stdin: '',
      renderers: this.options.renderers,
      out: (text) => (stdout += text),
      err: (text) => (stderr += text),
      onBackground: (value) => (early = { value }),
    });
    const exitCode = await this.driver.complete(this.engine.spawn(summary, task), () => early);
    return { stdout, stderr, exitCode };
  }
}
