// `kubectl set`: small changes to a pod template.
import { allContainers, podSpecOf } from '../../kube/pod.ts';
import { toLabelSelector } from '../../kube/selector-text.ts';
import { cut, messageOf } from '../../kube/text.ts';
import type { ConfigMap, Container, core, KubeObject, PodSpec, Service } from '../../kube/types.ts';
import type { Call } from '../call.ts';
import { changeTarget, splitPairs } from '../change.ts';
import type { Command } from '../command.ts';
import { CHANGE_FLAGS } from '../common-flags.ts';
import { KubectlError } from '../errors.ts';
import { flag } from '../flags.ts';
import { printerFor } from '../print/objects.ts';
import { findTargets, type Target } from '../targets.ts';
import { parseResources } from './create/policies.ts';

const CONTAINERS = flag.string('The containers to change; * matches any text', { short: 'c' });
const TARGETS = '(TYPE NAME | TYPE/NAME | -f FILE)';

function requirePodSpec(object: KubeObject): PodSpec {
  const spec = podSpecOf(object);
  if (spec) return spec;
  throw new KubectlError(`the object is not a pod or does not have a pod template: *v1.${object.kind}`);
}

function matchesGlob(name: string, pattern: string): boolean {
  const parts = pattern.split('*');
  let at = 0;
  const holds = parts.every((part) => (at = name.indexOf(part, at)) >= 0 && (at += part.length) >= 0);
  return parts.length === 1
    ? name === pattern
    : holds && name.startsWith(parts[0]) && name.endsWith(parts[parts.length - 1]);
}

function chosen(spec: PodSpec, pattern: string): Container[] {
  return allContainers(spec).filter(({ name }) => matchesGlob(name, pattern));
}

/** Changes each target's pod spec. Nothing is said of one that stays as it was. */
function changeSpecs(
  call: Call,
  named: readonly string[],
  words: [outcome: string, failure: string],
  change: (spec: PodSpec, target: Target) => void,
): void {
  const printer = printerFor(call);
  call.each(findTargets(call, named), (target) => {
    try {
      requirePodSpec(target.object);
    } catch (error) {
      throw new KubectlError(`error: ${target.kind.plural}/${target.name} ${messageOf(error)}`);
    }
    try {
      const { object, changed } = changeTarget(call, target, (draft) => change(requirePodSpec(draft), target));
      if (changed) printer.one(object, words[0]);
    } catch (error) {
      throw new KubectlError(`${words[1]} ${messageOf(error)}`);
    }
  });
}

function setImage(call: Call): void {
  const { named, pairs } = splitPairs(call.args, 'image');
  if (pairs.length === 0) throw new KubectlError('at least one image update is required');
  changeSpecs(call, named, ['image updated', 'failed to patch image update to pod template:'], (spec) => {
    for (const [name, image] of pairs.map((pair) => cut(pair))) {
      const containers = allContainers(spec).filter((container) => name === '*' || container.name === name);
      if (containers.length === 0)
        call.errors.push(new KubectlError(`error: unable to find container named "${name}"`));
      for (const container of containers) container.image = image;
    }
  });
}

function setResources(call: Call): void {
  const { flags } = call;
  if (!flags.text('limits') && !flags.text('requests')) {
    throw new KubectlError('you must specify an update to requests or limits (in the form of --requests/--limits)');
  }
  const wanted = (['limits', 'requests'] as const)
    .filter((part) => flags.text(part))
    .map((part) => [part, parseResources(flags.text(part))] as const);
  const pattern = flags.text('containers', '*');
  changeSpecs(
    call,
    call.args,
    ['resource requirements updated', 'failed to patch resources update to pod template'],
    (spec) => {
      const containers = chosen(spec, pattern);
      if (containers.length === 0)
        call.errors.push(new KubectlError(`error: unable to find container named ${pattern}`));
      for (const container of containers) {
        for (const [part, amounts] of wanted)
          container.resources = { ...container.resources, [part]: { ...container.resources?.[part], ...amounts } };
      }
    },
  );
}

/** A variable for each key of the ConfigMap or Secret that `--from` names. */
function importedVariables(call: Call): core.IEnvVar[] {
  const { flags } = call;
  return (flags.text('from') ? findTargets(call, [flags.text('from')]) : []).flatMap(({ kind, name, object }) => {
    if (kind.id !== 'ConfigMap' && kind.id !== 'Secret')
      throw new KubectlError('unsupported resource specified in --from');
    const keys = Object.keys((object as ConfigMap).data ?? {}).filter(
      (key) => !flags.has('keys') || flags.list('keys').includes(key),
    );
    return keys.sort().map((key) => {
      const variable = key.replace(/\W/g, '_').toUpperCase();
      if (variable !== key) call.note(`Warning: key ${key} transferred to ${variable}`);
      return {
        name: variable,
        valueFrom: { [kind.id === 'Secret' ? 'secretKeyRef' : 'configMapKeyRef']: { name, key } },
      };
    });
  });
}

function variableLine({ name, value = '', valueFrom }: core.IEnvVar): string {
  if (!valueFrom) return `${name}=${value}`;
  const { configMapKeyRef, secretKeyRef, fieldRef, resourceFieldRef } = valueFrom;
  const keyed = configMapKeyRef ?? secretKeyRef;
  if (keyed) return `# ${name} from ${secretKeyRef ? 'secret' : 'configmap'} ${keyed.name}, key ${keyed.key}`;
  return `# ${name} from ${fieldRef ? `field path ${fieldRef.fieldPath}` : `resource field ${resourceFieldRef?.resource}`}`;
}

function setEnv(call: Call): void {
  const { flags } = call;
  const { named, pairs } = splitPairs(call.args, 'environment');
  const pattern = flags.text('containers', '*');
  if (flags.bool('list')) {
    for (const { kind, name, object } of findTargets(call, named)) {
      for (const container of chosen(requirePodSpec(object), pattern)) {
        call.print(
          [`# ${kind.kind} ${name}, container ${container.name}`, ...(container.env ?? []).map(variableLine)].join(
            '\n',
          ),
        );
      }
    }
    return;
  }
  const typed = [...flags.list('env'), ...pairs].map((pair) => cut(pair));
  const removed = typed.flatMap(([name, value]) => (value === undefined ? [name.slice(0, -1)] : []));
  const given = typed.flatMap(([name, value]): core.IEnvVar[] =>
    value === undefined ? [] : [{ name, value: value || undefined }],
  );
  const added = [...given, ...importedVariables(call)].map((variable) => ({
    ...variable,
    name: flags.text('prefix') + variable.name,
  }));
  changeSpecs(
    call,
    named,
    ['env updated', 'failed to patch env update to pod template:'],
    (spec, { kind, name: owner }) => {
      const containers = chosen(spec, pattern);
      if (containers.length === 0)
        call.note(`Warning: ${kind.kind}/${owner} does not have any containers matching "${pattern}"`);
      for (const container of containers) {
        const kept = (container.env ?? []).filter(({ name }) => !removed.includes(name));
        const env = [...new Map([...kept, ...added].map((variable) => [variable.name, variable])).values()];
        container.env = env.length > 0 ? env : undefined;
      }
    },
  );
}

function setServiceAccount(call: Call): void {
  const account = call.args.at(-1);
  if (account === undefined) throw new KubectlError('serviceaccount is required');
  changeSpecs(
    call,
    call.args.slice(0, -1),
    ['serviceaccount updated', 'failed to patch ServiceAccountName'],
    (spec) => {
      spec.serviceAccountName = account;
    },
  );
}

function setSelector(call: Call): void {
  const printer = printerFor(call);
  const { matchLabels, matchExpressions } = toLabelSelector(call.args.at(-1) ?? '');
  if (!matchLabels || matchExpressions) throw new KubectlError('one selector is required, of the form KEY=VALUE,...');
  call.each(findTargets(call, call.args.slice(0, -1)), (target) => {
    if (target.kind.id !== 'Service') throw new KubectlError('setting a selector is only supported for Services');
    printer.one(
      changeTarget(call, target, (draft) => ((draft as Service).spec.selector = matchLabels)).object,
      'selector updated',
    );
  });
}

const SHARED = { takes: 'objects', flags: CHANGE_FLAGS } as const;

export const set: Command = {
  name: 'set',
  summary: 'Set specific features on objects',
  subcommands: [
    {
      ...SHARED,
      name: 'image',
      summary: 'Update the image of a pod template',
      usage: `${TARGETS} CONTAINER=IMAGE...`,
      examples: ['set image deployment/web nginx=nginx:1.29'],
      run: setImage,
    },
    {
      ...SHARED,
      name: 'env',
      summary: 'Update environment variables on a pod template',
      usage: `${TARGETS} NAME=VALUE... NAME-...`,
      flags: {
        ...CHANGE_FLAGS,
        containers: CONTAINERS,
        env: flag.array('A variable, as NAME=VALUE', { short: 'e' }),
        from: flag.string('A ConfigMap or Secret to take variables from'),
        keys: flag.list('The keys to take from it'),
        prefix: flag.string('Put this before each name'),
        list: flag.bool('Print the variables instead'),
      },
      run: setEnv,
    },
    {
      ...SHARED,
      name: 'resources',
      summary: 'Update resource requests/limits on objects with pod templates',
      usage: TARGETS,
      examples: ['set resources deployment/web --requests=cpu=100m --limits=memory=128Mi'],
      flags: {
        ...CHANGE_FLAGS,
        containers: CONTAINERS,
        limits: flag.string('As cpu=1,memory=1Gi'),
        requests: flag.string('As cpu=1,memory=1Gi'),
      },
      run: setResources,
    },
    {
      ...SHARED,
      name: 'serviceaccount',
      aliases: ['sa'],
      summary: 'Update the service account of a resource',
      usage: `${TARGETS} ACCOUNT`,
      run: setServiceAccount,
    },
    {
      ...SHARED,
      name: 'selector',
      summary: 'Set the selector on a resource',
      usage: `${TARGETS} KEY=VALUE,...`,
      run: setSelector,
    },
  ],
};
