import { describe, expect, test } from 'vitest';
import {
  additionalChildResourcePatcher,
  type AdmissionHook,
  ApiError,
  apply,
  createCluster,
  type Kind,
  type KubeObject,
  newTemplatingReconciler,
  type TemplatingReconcilerOption,
  webhook,
  withLogger,
  withLongWait,
  withOrderedDeletion,
  withShortWait,
  withTemplatingEngine,
} from '../../index.ts';
import { FINALIZER, TEMPLATING_CONTROLLER } from './reconciler.ts';
import { syncedOf } from './synced.ts';

const APP: Kind = {
  apiVersion: 'example.com/v1',
  kind: 'App',
  plural: 'apps',
  namespaced: true,
  custom: true,
  status: true,
};
const OK = { status: 'True', reason: 'Successfully reconciled resource' };
const PRIORITY = 'templatestacks.crossplane.io/deletion-priority';

const map = (name: string, data: object = {}, metadata: object = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, ...metadata },
  data,
});
const ranked = (name: string, priority: string) => map(name, {}, { annotations: { [PRIORITY]: priority } });
const fail = (): never => {
  throw new Error('boom');
};
/** The parent's spec lists its children. */
const listing = withTemplatingEngine({ run: ({ spec }) => (spec as { children: KubeObject[] }).children });

interface Setup {
  children?: object[];
  metadata?: object;
  options?: TemplatingReconcilerOption[];
  kind?: Kind;
  existing?: object[];
}

function start({ children = [], metadata, options = [], kind = APP, existing = [] }: Setup) {
  const refusing = new Set<string>();
  const guard: AdmissionHook = webhook({
    name: 'guard',
    type: 'validating',
    rules: [{ operations: ['*'], apiGroups: ['*'], apiVersions: ['*'], resources: ['*'] }],
    handle: ({ operation, kind: { kind: name } }) => ({
      allowed: !refusing.has(`${operation} ${name}`),
      status: { message: 'no' },
    }),
  });
  const controllers = [newTemplatingReconciler(APP, listing, ...options)];
  const cluster = createCluster({ strict: true, plugins: [{ kinds: [kind], admission: [guard], controllers }] });
  const { engine } = cluster;
  const parent = {
    apiVersion: APP.apiVersion,
    kind: 'App',
    metadata: { name: 'shop', namespace: 'default', ...metadata },
    spec: { children },
  };
  const key = `default/${parent.metadata.name}`;
  const edit = (id: string, at: string, body: object) =>
    engine.act('edit', () => engine.api.patch(id, at, { type: 'merge', body }));
  engine.act('create', () => [...existing, parent].forEach((object) => engine.api.create(object)));
  return {
    cluster,
    refusing,
    edit,
    editParent: (body: object) => edit('App', key, body),
    deleteParent: () => engine.act('delete', () => engine.api.delete('App', key)),
    parent: () => cluster.list('App')[0],
    synced: () => syncedOf(cluster.list('App')[0]),
    child: (name: string) => engine.api.get('ConfigMap', `default/${name}`),
    /** The seconds to the next pass. */
    wait() {
      const visit = [...engine.agenda()].find(({ controller }) => controller === TEMPLATING_CONTROLLER);
      return visit && Math.round((visit.at - engine.clock.now()) / 1000);
    },
  };
}

async function passed(setup: Setup) {
  const run = start(setup);
  await run.cluster.advance(100);
  return run;
}

describe('the outcome of a pass', () => {
  test.each([
    {
      id: 'R4',
      setup: { options: [withTemplatingEngine({ run: fail })] },
      message: 'templating operation failed: boom',
    },
    {
      id: 'R5',
      setup: { options: [additionalChildResourcePatcher({ patch: fail })] },
      message: 'child resource patchers failed: boom',
    },
    {
      id: 'R6',
      setup: { children: [map('A')] },
      message: 'apply failed: A/default of type /v1, Kind=ConfigMap: ConfigMap "A" is invalid',
    },
    {
      id: 'R6, for an unknown kind',
      setup: { children: [{ ...map('a'), apiVersion: 'x.io/v1' }] },
      message:
        'apply failed: a/default of type x.io/v1, Kind=ConfigMap: no matches for kind "ConfigMap" in version "x.io/v1"',
    },
    {
      id: 'R6, for a name too long for a label',
      setup: { children: [map('a')], metadata: { name: 'n'.repeat(64) } },
      message: 'no more than 63',
    },
  ])('$id is an error, tried again after the short wait', async ({ setup, message }) => {
    const run = await passed(setup);
    expect(run.synced()).toMatchObject({
      status: 'False',
      reason: 'Encountered an error during resource reconciliation',
    });
    expect(run.synced().message).toContain(message);
    expect(run.wait()).toBe(30);
    await run.cluster.advance(90_000);
    expect(run.wait()).toBe(30);
  });

  test('R1: a parent that is gone is not visited again, and its children are collected', async () => {
    const run = await passed({ children: [map('a')] });
    run.deleteParent();
    await run.cluster.settle();
    expect([run.wait(), run.child('a')]).toEqual([undefined, undefined]);
  });

  test('R2: a read that fails is thrown, for the back-off', async () => {
    const { cluster } = await passed({});
    const { context } = cluster.engine;
    const get = (): never => {
      throw new ApiError('InternalError', 500, 'boom');
    };
    const api = Object.assign(Object.create(context.api) as typeof context.api, { get });
    expect(() => newTemplatingReconciler(APP).reconcile('default/shop', { ...context, api })).toThrow(
      'could not get the custom resource: boom',
    );
  });

  test('R3: a parent that is being deleted is left alone', async () => {
    const run = await passed({ metadata: { finalizers: ['example.com/hold'] } });
    run.deleteParent();
    run.editParent({ spec: { children: [map('late')] } });
    await run.cluster.settle();
    expect([run.wait(), run.child('late')]).toEqual([undefined, undefined]);
  });

  test('R6 keeps the earlier children, and does not try the later ones', async () => {
    const run = await passed({ children: [map('a'), map('B'), map('c')] });
    expect([Boolean(run.child('a')), Boolean(run.child('c'))]).toEqual([true, false]);
  });

  test('R7 waits long, and later passes write nothing', async () => {
    const run = await passed({ children: [map('a')] });
    expect(run.synced()).toEqual({ type: 'Synced', ...OK, lastTransitionTime: expect.any(String) as string });
    expect(run.wait()).toBe(60);
    await run.cluster.settle();
    const { revision } = run.cluster.engine;
    await run.cluster.advance(600_000);
    expect(run.cluster.engine.revision).toBe(revision);
  });

  test('R8: a kind with no status subresource backs off', async () => {
    const { cluster, wait } = await passed({ kind: { ...APP, status: false } });
    expect(cluster.engine.trace.after().at(-1)?.summary).toBe(
      'could not update status of the custom resource: apps.example.com "shop" not found',
    );
    expect(wait()).toBe(0);
  });

  test('the waits are options', async () => {
    const options = [withShortWait(5000), withLongWait(9000)];
    expect([(await passed({ options })).wait(), (await passed({ options, children: [map('A')] })).wait()]).toEqual([
      9, 5,
    ]);
  });

  test('a new message renews the time, and other conditions stay', async () => {
    const run = await passed({ children: [map('A')] });
    const { api } = run.cluster.engine;
    const first = run.synced();
    run.cluster.engine.act('ready', () =>
      api.updateStatus(run.parent(), { conditions: [{ type: 'Ready', status: 'True' }, first] }),
    );
    await run.cluster.advance(45_000);
    expect(run.synced()).toEqual(first);
    run.editParent({ spec: { children: [map('B')] } });
    await run.cluster.advance(100);
    expect(run.synced().lastTransitionTime).not.toBe(first.lastTransitionTime);
    expect(run.parent().status).toMatchObject({ conditions: [{ type: 'Ready' }, { type: 'Synced' }] });
  });

  test('the logger hears of a condition that cannot be set', async () => {
    const heard: string[] = [];
    const run = await passed({ options: [withLogger({ info: (message) => heard.push(message) })] });
    expect(heard).toEqual([]);
    run.cluster.engine.act('break', () => run.cluster.engine.api.updateStatus(run.parent(), { conditions: 'none' }));
    await run.cluster.advance(100);
    expect(heard).toEqual(['could not set the condition: status.conditions is not a list of conditions']);
  });
});

describe('applying', () => {
  test('drift is repaired at the next timed pass, and what others added stays', async () => {
    const run = await passed({ children: [map('a', { x: '1' })] });
    run.edit('ConfigMap', 'default/a', { data: { x: '2', y: '3' } });
    await run.cluster.advance(59_000);
    expect(run.child('a')?.data).toEqual({ x: '2', y: '3' });
    await run.cluster.advance(1000);
    expect(run.child('a')?.data).toEqual({ x: '1', y: '3' });
  });

  test('nothing is pruned: neither a child nor a key', async () => {
    const run = await passed({ children: [map('a', { x: '1' }), map('b')] });
    run.editParent({ spec: { children: [map('a', { y: '2' })] } });
    await run.cluster.advance(120_000);
    expect([run.child('a')?.data, Boolean(run.child('b'))]).toEqual([{ x: '1', y: '2' }, true]);
  });

  test('apply creates, patches or leaves alone, and a null deletes a key', () => {
    const { engine } = createCluster({ strict: true });
    const results = [{ x: '1' }, { x: '1' }, { x: null }].map((data) =>
      engine.act('apply', () => apply(engine.api, map('a', data, { namespace: 'default' }))),
    );
    expect(results).toEqual(['created', 'unchanged', 'patched']);
    expect(engine.api.get('ConfigMap', 'default/a')?.data).toBeUndefined();
  });

  test('a cluster-scoped child loses the namespace that it was given', async () => {
    const run = await passed({ children: [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'made' } }] });
    await run.cluster.advance(61_000);
    expect(run.synced()).toMatchObject(OK);
    expect(run.cluster.engine.api.get('Namespace', 'made')?.metadata.namespace).toBeUndefined();
  });
});

describe('the patchers', () => {
  const patch = (parent: object, child: object, ...options: TemplatingReconcilerOption[]) => {
    const owner = { apiVersion: APP.apiVersion, kind: 'App', metadata: { name: 'shop', uid: 'u', ...parent } };
    const { patchers } = newTemplatingReconciler(APP, ...options);
    return patchers.reduce<readonly KubeObject[]>(
      (children, patcher) => patcher.patch(owner, children),
      [child as KubeObject],
    )[0].metadata;
  };
  const isDefault = { annotations: { 'resourceclass.crossplane.io/is-default-class': 'true' } };
  const asking = (value: string) => ({
    annotations: { 'templatestacks.crossplane.io/remove-defaulting-annotations': value },
  });

  test('add an owner, a namespace and labels', () => {
    expect(
      patch({ namespace: 'ns', labels: { team: 'parent' } }, map('a', {}, { labels: { team: 'child', own: 'x' } })),
    ).toEqual({
      name: 'a',
      namespace: 'ns',
      ownerReferences: [{ apiVersion: 'example.com/v1', kind: 'App', name: 'shop', uid: 'u' }],
      labels: {
        team: 'parent',
        own: 'x',
        'core.crossplane.io/parent-group': 'example.com',
        'core.crossplane.io/parent-version': 'v1',
        'core.crossplane.io/parent-kind': 'App',
        'core.crossplane.io/parent-namespace': 'ns',
        'core.crossplane.io/parent-name': 'shop',
        'core.crossplane.io/parent-uid': 'u',
      },
    });
  });

  test.each([
    {
      rule: 'a provider gets no owner',
      parent: {},
      child: { ...map('a'), apiVersion: 'gcp.crossplane.io/v1', kind: 'Provider' },
      field: 'ownerReferences',
      value: undefined,
    },
    {
      rule: 'a namespace that is set stays',
      parent: { namespace: 'ns' },
      child: map('a', {}, { namespace: 'own' }),
      field: 'namespace',
      value: 'own',
    },
    {
      rule: 'a cluster-scoped parent gives no namespace',
      parent: {},
      child: map('a'),
      field: 'namespace',
      value: undefined,
    },
    {
      rule: 'the default class mark goes on request',
      parent: asking('true'),
      child: map('a', {}, isDefault),
      field: 'annotations',
      value: {},
    },
    {
      rule: 'only "true" asks for that',
      parent: asking('True'),
      child: map('a', {}, isDefault),
      field: 'annotations',
      value: isDefault.annotations,
    },
  ] as const)('$rule', ({ parent, child, field, value }) => {
    expect(patch(parent, child)[field]).toEqual(value);
  });

  test('additional ones come after the defaults, in order', () => {
    const suffix = (text: string) =>
      additionalChildResourcePatcher({
        patch: (_, children) =>
          children.map((child) => ({
            ...child,
            metadata: { name: `${child.metadata.namespace ?? child.metadata.name}${text}` },
          })),
      });
    expect(patch({ namespace: 'ns' }, map('a'), suffix('1'), suffix('2')).name).toBe('ns12');
  });

  test('with ordered deletion, the parent is the controller, and a long name is shortened', () => {
    const { labels, ownerReferences } = patch({ name: 'n'.repeat(70) }, map('a'), withOrderedDeletion());
    expect(ownerReferences).toMatchObject([{ controller: true, blockOwnerDeletion: true }]);
    expect(labels?.['core.crossplane.io/parent-name']).toBe(`${'n'.repeat(57)}-fpuso`);
    expect(labels).not.toHaveProperty(['core.crossplane.io/parent-uid']);
  });
});

describe('ordered deletion', () => {
  const options = [withOrderedDeletion()];

  test('F1: the finalizer is added first', async () => {
    const run = start({ options, children: [map('a')] });
    run.refusing.add('UPDATE App');
    await run.cluster.advance(100);
    expect(run.synced().message).toMatch(/^cannot add finalizer to parent resource: .*denied/);
    expect([run.wait(), run.child('a')]).toEqual([30, undefined]);
    run.refusing.clear();
    await run.cluster.advance(30_000);
    expect(run.parent().metadata.finalizers).toEqual([FINALIZER]);
  });

  test('F2: a priority that is no number stops the deleter before it deletes anything', async () => {
    const run = await passed({ options, children: [map('a'), ranked('b', 'high')] });
    run.deleteParent();
    await run.cluster.advance(100);
    expect(run.synced().message).toMatch(/^cannot run deleter: cannot convert deletion priority into integer/);
    expect([run.wait(), Boolean(run.child('a'))]).toEqual([30, true]);
  });

  test('F3 and F4: the highest priority goes first, and the parent last', async () => {
    const held = map('high', {}, { annotations: { [PRIORITY]: '5' }, finalizers: ['example.com/hold'] });
    const run = await passed({ options, children: [ranked('low', '-1'), map('middle'), held] });
    run.deleteParent();
    await run.cluster.advance(100);
    expect(run.synced()).toMatchObject({ ...OK, message: 'waiting for deletion of child resources' });
    expect(run.wait()).toBe(1);
    await run.cluster.advance(5000);
    expect(run.child('middle')).toBeDefined();
    run.edit('ConfigMap', 'default/high', { metadata: { finalizers: null } });
    await run.cluster.settle();
    const removed = run.cluster.engine.trace.after().filter(({ change }) => change && !change.after);
    expect(removed.map(({ key }) => key)).toEqual(['default/high', 'default/middle', 'default/low', 'default/shop']);
  });

  test('F5: the finalizer cannot be removed', async () => {
    const run = await passed({ options });
    run.deleteParent();
    run.refusing.add('UPDATE App');
    await run.cluster.advance(100);
    expect(run.synced().message).toMatch(/^cannot remove finalizer from parent resource: /);
    expect(run.wait()).toBe(30);
  });

  test.each([
    { given: options, message: expect.stringContaining('existing object is not controlled by UID') as string },
    { given: [], message: undefined },
  ])("another controller's object is taken over only without it", async ({ given, message }) => {
    const owner = { apiVersion: 'example.com/v1', kind: 'Other', name: 'other', uid: 'other', controller: true };
    const run = await passed({
      options: given,
      children: [map('a')],
      existing: [map('a', {}, { namespace: 'default', ownerReferences: [owner] })],
    });
    expect(run.synced().message).toEqual(message);
  });
});
