import { own } from '../../../base/json.ts';
import type { Task } from '../../../engine/runtime/tasks.ts';
import { type DeleteOptions, isApiError, qualified } from '../../../engine/server/protocol.ts';
import type { KubeObject } from '../../../kube/types.ts';
import { type Address, unlessRefused } from '../../api-client.ts';
import type { Call } from '../call.ts';
import type { Command } from '../command.ts';
import { KubectlError, prefixed } from '../errors.ts';
import { fetchRow, select } from '../objects/targets.ts';
import {
  ALL_FLAG,
  ALL_NAMESPACES_FLAG,
  DRY_RUN_FLAG,
  FIELD_SELECTOR_FLAG,
  FILE_FLAGS,
  SELECTOR_FLAG,
} from '../usage/common-flags.ts';
import { flag, type FlagTable } from '../usage/flags.ts';
import { RAW_FLAG, sendRaw } from './raw.ts';

type Doomed = Address & { object: KubeObject };

const POLICIES: Record<string, DeleteOptions['propagationPolicy']> = {
  background: 'Background',
  foreground: 'Foreground',
  orphan: 'Orphan',
  true: 'Background',
  false: 'Orphan',
};

export const DELETION_FLAGS: FlagTable = {
  cascade: flag.string('What becomes of dependents: background (default), foreground or orphan', {
    bare: 'background',
    choices: ['background', 'foreground', 'orphan'],
  }),
  force: flag.bool('Delete at once, without waiting for the kubelet'),
  'grace-period': flag.int('The seconds that a pod gets to stop'),
  timeout: flag.duration('How long to wait; for ever by default'),
  wait: flag.bool('Wait until the objects are gone (default true)'),
};

export function deleteOptions({ flags }: Call): DeleteOptions {
  const cascade = flags.text('cascade', 'background');
  const propagationPolicy = own(POLICIES, cascade);
  if (!propagationPolicy) {
    throw new KubectlError(`invalid cascade value (${cascade}). Must be "background", "foreground", or "orphan"`);
  }
  const asked = flags.bool('now') ? 1 : (flags.int('grace-period') ?? -1);
  if (flags.bool('force')) return { propagationPolicy, gracePeriodSeconds: Math.max(asked, 0) };
  return { propagationPolicy, gracePeriodSeconds: asked < 0 ? undefined : Math.max(asked, 1) };
}

/** An object of the same name that took its place does not count. */
export function isGone({ server }: Call, doomed: Doomed): boolean {
  return server.find(doomed)?.metadata.uid !== doomed.object.metadata.uid;
}

export function* untilGone(call: Call, objects: readonly Doomed[]): Task<void> {
  const { deadline } = call;
  for (const doomed of objects) {
    // A user who may delete but not read is not kept waiting.
    const test = () =>
      unlessRefused(
        () => isGone(call, doomed),
        () => true,
      );
    if (test() || (yield { until: test, deadline })) continue;
    call.errors.push(new KubectlError(`timed out waiting for the condition on ${doomed.kind.plural}/${doomed.name}`));
  }
}

export function reportDeletion(call: Call, { kind, namespace, name }: Address, isForced: boolean): void {
  const type = qualified(kind.kind.toLowerCase(), kind.apiVersion);
  const place = kind.namespaced ? ` from ${namespace} namespace` : '';
  if (call.flags.text('output') === 'name') call.print(`${type}/${name}`);
  else call.print(`${type} "${name}" ${isForced ? 'force ' : ''}deleted${place}${call.dryRunSuffix}`);
}

function checkFlags(call: Call): void {
  const { flags } = call;
  if (!['', 'name'].includes(flags.text('output'))) {
    throw new KubectlError(`unexpected -o output mode: ${flags.text('output')}. We only support '-o name'`);
  }
  if (flags.bool('now') && flags.has('grace-period'))
    throw new KubectlError('--now and --grace-period cannot be specified together');
  if (flags.bool('force') && (flags.int('grace-period') ?? 0) > 0) {
    throw new KubectlError('--force and --grace-period greater than 0 cannot be specified together');
  }
  if (flags.bool('all') && (flags.text('selector') || flags.text('field-selector')))
    throw new KubectlError("setting 'all' parameter but found a non empty selector. ");
}

function* isConfirmed({ io }: Call, doomed: readonly Address[]): Task<boolean> {
  const lines = doomed.map(({ kind, name }) => `${qualified(kind.kind.toLowerCase(), kind.apiVersion)}/${name}\n`);
  io.out(`You are about to delete the following ${doomed.length} resource(s):\n${lines.join('')}`);
  io.out('Do you want to continue? (y/N): ');
  if (io.input && !io.input.isReady()) yield { until: io.input.isReady };
  return /^\s*y\s*$/i.test((io.input?.take() ?? io.stdin).split('\n')[0]);
}

function* run(call: Call): Task<void> {
  const { flags, server } = call;
  if (flags.text('raw')) return yield* sendRaw(call, 'DELETE');
  checkFlags(call);
  const options = deleteOptions(call);
  const { references, kinds, isList } = select(call, call.args);
  const isForced = options.gracePeriodSeconds === 0;
  if (isForced) {
    call.note(
      'Warning: Immediate deletion does not wait for confirmation that the running resource has been terminated. ' +
        'The resource may continue to run on the cluster indefinitely.',
    );
  }
  if (references.length > 0 && flags.text('namespace') && kinds.some(({ namespaced }) => !namespaced)) {
    call.note('Warning: deleting cluster-scoped resources, not scoped to the provided namespace');
  }
  if (references.length + call.errors.length === 0) call.print('No resources found');

  if (flags.bool('interactive') && references.length > 0 && !(yield* isConfirmed(call, references)))
    return call.print('deletion is cancelled');

  const lingering: Doomed[] = [];
  call.each(references, (reference) => {
    try {
      const object = call.dryRun === 'client' ? fetchRow(call, reference).object : server.delete(reference, options);
      if (object) lingering.push({ ...reference, object });
      reportDeletion(call, reference, isForced);
    } catch (error) {
      if (isApiError(error, 'NotFound') && flags.bool('ignore-not-found', isList)) return;
      throw reference.source ? prefixed(`error when deleting "${reference.source}": `, error) : error;
    }
  });
  if (flags.bool('wait', true) && call.dryRun === 'none' && call.errors.length === 0) yield* untilGone(call, lingering);
}

export const remove: Command = {
  name: 'delete',
  summary: 'Delete resources by file names, stdin, resources and names, or by resources and label selector',
  usage: '(TYPE (NAME... | -l SELECTOR | --all) | TYPE/NAME... | -f FILE)',
  examples: ['delete pod web-0', 'delete pods -l app=web --wait=false', 'delete deployment web --cascade=orphan'],
  takes: 'objects',
  flags: {
    ...FILE_FLAGS,
    ...SELECTOR_FLAG,
    ...FIELD_SELECTOR_FLAG,
    ...ALL_FLAG,
    ...ALL_NAMESPACES_FLAG,
    ...DRY_RUN_FLAG,
    ...DELETION_FLAGS,
    ...RAW_FLAG,
    interactive: flag.bool('Ask first', { short: 'i' }),
    now: flag.bool('The same as --grace-period=1'),
    'ignore-not-found': flag.bool('Say nothing of objects that do not exist'),
    output: flag.string('name, for shorter output', { short: 'o', choices: ['name'] }),
  },
  run,
};
