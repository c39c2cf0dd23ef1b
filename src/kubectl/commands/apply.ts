import type { Patch } from '../../engine/api/api.ts';
import { isApiError } from '../../engine/api/errors.ts';
import { inVersion } from '../../engine/api/patch.ts';
import type { Task } from '../../engine/runtime/tasks.ts';
import { CONFIG_KIND } from '../../engine/scheduler/config/types.ts';
import { edit, goJson } from '../../kube/json.ts';
import { groupOf, isTerminating, versionOf } from '../../kube/meta.ts';
import { createThreeWayMergePatch, createThreeWayStrategicPatch } from '../../kube/patch/index.ts';
import { schemaOf } from '../../kube/schema/index.ts';
import { messageOf } from '../../kube/text.ts';
import type { KubeObject } from '../../kube/types.ts';
import { LAST_APPLIED_ANNOTATION } from '../../kube/well-known.ts';
import { toYaml } from '../../kube/yaml/write.ts';
import type { Call } from '../call.ts';
import { recordCause } from '../change.ts';
import type { Command } from '../command.ts';
import { ALL_FLAG, FILE_FLAGS, OUTPUT_FLAGS, SELECTOR_FLAG, VALIDATE_FLAG, WRITE_FLAGS } from '../common-flags.ts';
import { isBuiltIn } from '../discovery.ts';
import { KubectlError, prefixed } from '../errors.ts';
import { listFilter, resourceTitle } from '../filters.ts';
import { flag, type FlagTable } from '../flags.ts';
import { lastApplied, withLastApplied } from '../last-applied.ts';
import { type Entry, hasFiles, readEntries, storeEach } from '../manifests.ts';
import { indentedJson, onTheWire, printerFor } from '../print/objects.ts';
import { findTargets } from '../targets.ts';
import { DELETION_FLAGS, deleteOptions, untilGone } from './delete.ts';
import { prune } from './prune.ts';

const CONFLICT_ADVICE = `Please review the fields above--they currently have other managers. Here
are the ways you can resolve this warning:
* If you intend to manage all of these fields, please re-run the apply
  command with the \`--force-conflicts\` flag.
* If you do not intend to manage all of the fields, please edit your
  manifest to remove references to the fields that should keep their
  current managers.
* You may co-own fields by updating your manifest to match the existing
  value; in this case, you'll become the manager if the other manager(s)
  stop managing the field (remove it from their configuration).
See https://kubernetes.io/docs/reference/using-api/server-side-apply/#conflicts`;

interface Applied {
  object: KubeObject;
  outcome: string;
}

function describeEntry({ kind, name, namespace = '', manifest: { apiVersion } }: Entry): string {
  const title = `${groupOf(apiVersion)}/${versionOf(apiVersion)}, Kind=${kind.kind}`;
  return `Resource: "${resourceTitle({ ...kind, apiVersion })}", GroupVersionKind: "${title}"\nName: "${name}", Namespace: "${namespace}"`;
}

export function createEntry(call: Call, { kind, source }: Entry, manifest: KubeObject): KubeObject {
  try {
    return call.dryRun === 'client' ? manifest : call.server.create(kind, manifest);
  } catch (error) {
    throw prefixed(`error when creating "${source}": `, error);
  }
}

function applyOnServer(call: Call, entry: Entry): Applied {
  const patch: Patch = { type: 'apply', body: entry.manifest, force: call.flags.bool('force-conflicts') };
  try {
    const object = call.server.patch(entry, patch, { fieldManager: call.flags.text('field-manager', 'kubectl') });
    return { object, outcome: 'serverside-applied' };
  } catch (error) {
    throw isApiError(error, 'Conflict') ? new KubectlError(`${error.message}\n${CONFLICT_ADVICE}`) : error;
  }
}

function findLive(call: Call, entry: Entry): KubeObject | undefined {
  try {
    if (!entry.name) throw new KubectlError('resource name may not be empty');
    return call.server.find(entry);
  } catch (error) {
    const context = `error when retrieving current configuration of:\n${describeEntry(entry)}\nfrom server for: "${entry.source}": `;
    throw prefixed(context, error);
  }
}

function patchLive(call: Call, entry: Entry, live: KubeObject, wanted: KubeObject): Applied {
  const { kind, source, manifest } = entry;
  const current = onTheWire(inVersion(kind, live, manifest.apiVersion));
  const isStrategic = isBuiltIn(kind);
  let body: object = {};
  try {
    body = isStrategic
      ? createThreeWayStrategicPatch(lastApplied(live), wanted, current, schemaOf(manifest.apiVersion, kind.kind))
      : createThreeWayMergePatch(lastApplied(live), wanted, current);
    if (goJson(body) === '{}') return { object: live, outcome: 'unchanged' };
    const patch: Patch = { type: isStrategic ? 'strategic' : 'merge', body };
    const object = call.server.patch(entry, patch, { apiVersion: manifest.apiVersion });
    return { object, outcome: 'configured' };
  } catch (error) {
    throw prefixed(
      `error when applying patch:\n${goJson(body)}\nto:\n${describeEntry(entry)}\nfor: "${source}": error when patching "${source}": `,
      error,
    );
  }
}

/** What applying one entry comes to. */
export function applyEntry(call: Call, entry: Entry): Applied {
  const { kind, name, manifest } = entry;
  if (!name && manifest.metadata.generateName) {
    throw new KubectlError(`from ${manifest.metadata.generateName}: cannot use generate name with apply`);
  }
  if (call.flags.bool('server-side')) return applyOnServer(call, entry);
  const isSettings = kind.kind === CONFIG_KIND;
  const wanted = isSettings ? manifest : withLastApplied(edit(manifest, (draft) => recordCause(call, draft)));
  const live = findLive(call, entry);
  if (!live) return { object: createEntry(call, entry, wanted), outcome: 'created' };
  if (isSettings)
    return { object: call.dryRun === 'client' ? wanted : call.server.update(entry, wanted), outcome: 'configured' };

  if (call.dryRun === 'client') return { object: live, outcome: 'configured' };
  if (live.metadata.annotations?.[LAST_APPLIED_ANNOTATION] === undefined && call.path === 'kubectl apply') {
    call.note(
      `Warning: resource ${kind.plural}/${name} is missing the ${LAST_APPLIED_ANNOTATION} annotation which is required by ` +
        'kubectl apply. kubectl apply should only be used on resources created declaratively by either kubectl create ' +
        '--save-config or kubectl apply. The missing annotation will be patched automatically.',
    );
  }
  const applied = patchLive(call, entry, live, wanted);
  if (isTerminating(applied.object))
    call.note(`Warning: Detected changes to resource ${name} which is currently being deleted.`);
  return applied;
}

/** With `--force`, an object that cannot be changed is deleted and made anew. */
function* applyByForce(call: Call, entry: Entry): Task<() => Applied> {
  try {
    const applied = applyEntry(call, entry);
    return () => applied;
  } catch (error) {
    const live = call.server.find(entry);
    if (!live || !(isApiError(error, 'Invalid') || isApiError(error, 'Conflict'))) return () => applyEntry(call, entry);
    call.server.delete(entry, deleteOptions(call));
    yield* untilGone(call, [{ ...entry, object: live }]);
    return () => {
      try {
        return { ...applyEntry(call, entry), outcome: 'configured' };
      } catch (refusal) {
        call.server.create(entry.kind, { ...live, metadata: { ...live.metadata, resourceVersion: undefined } });
        throw new KubectlError(
          `an error occurred force-replacing the existing object with the newly provided one:\n\n${messageOf(refusal)}`,
        );
      }
    };
  }
}

export function selectedEntries(call: Call): Entry[] {
  return readEntries(call).filter(({ kind, manifest }) => listFilter(kind, call.flags.text('selector'), '')(manifest));
}

function checkFlags(call: Call): void {
  const { flags } = call;
  const isServerSide = flags.bool('server-side');
  if (call.args.length > 0) throw call.usageError(`Unexpected args: [${call.args.join(' ')}]`);
  if (!hasFiles(call)) throw new KubectlError('must specify one of -f and -k');
  if (flags.bool('force-conflicts') && !isServerSide)
    throw new KubectlError('--force-conflicts only works with --server-side');
  if (isServerSide && call.dryRun === 'client') {
    throw new KubectlError("--dry-run=client doesn't work with --server-side (did you mean --dry-run=server instead?)");
  }
  if (flags.bool('force') && isServerSide) throw new KubectlError('--force cannot be used with --server-side');
  if (flags.bool('force') && call.dryRun === 'server')
    throw new KubectlError('--dry-run=server cannot be used with --force');
  if (flags.bool('prune') && !flags.bool('all') && !flags.text('selector')) {
    throw new KubectlError(
      'all resources selected for prune without explicitly passing --all. To prune all resources, pass the --all flag. ' +
        'If you did not mean to prune all resources, specify a label selector',
    );
  }
}

function* run(call: Call): Task<void> {
  checkFlags(call);
  const printer = printerFor(call);
  const entries = selectedEntries(call);
  if (entries.length + call.errors.length === 0) throw new KubectlError('no objects passed to apply');
  const objects: KubeObject[] = [];
  for (const entry of entries) {
    const attempt =
      call.flags.bool('force') && call.dryRun === 'none'
        ? yield* applyByForce(call, entry)
        : () => applyEntry(call, entry);
    const stored = storeEach(call, [entry], () => {
      const { object, outcome } = attempt();
      if (!printer.isStructured) printer.one(object, outcome);
      return object;
    });
    objects.push(...stored.map((object) => inVersion(entry.kind, object, entry.manifest.apiVersion)));
  }
  if (call.errors.length > 0) return;
  if (printer.isStructured && objects.length > 1) printer.list(objects);
  else if (printer.isStructured) printer.one(objects[0]);
  if (call.flags.bool('prune')) prune(call, entries, printer);
}

function viewLastApplied(call: Call): void {
  for (const { object, name } of findTargets(call, call.args, { listsByDefault: true })) {
    const manifest = lastApplied(object);
    if (!manifest) throw new KubectlError(`no last-applied-configuration annotation found on resource: ${name}`);
    call.io.out(call.flags.text('output') === 'json' ? `${indentedJson(manifest, '  ')}\n` : toYaml(manifest));
  }
}

export const APPLY_FLAGS: FlagTable = {
  ...FILE_FLAGS,
  ...SELECTOR_FLAG,
  'server-side': flag.bool('Let the server merge, and track who owns each field'),
  'force-conflicts': flag.bool('With --server-side, take over fields that others own'),
  'field-manager': WRITE_FLAGS['field-manager'],
};

export const apply: Command = {
  name: 'apply',
  summary: 'Apply a configuration to a resource by file name or stdin',
  usage: '(-f FILE | -k FOLDER)',
  examples: ['apply -f web.yaml', 'apply -f - <<EOF', 'apply -k overlays/prod'],
  manager: 'kubectl-client-side-apply',
  flags: {
    ...APPLY_FLAGS,
    ...WRITE_FLAGS,
    ...VALIDATE_FLAG,
    ...DELETION_FLAGS,
    ...ALL_FLAG,
    overwrite: flag.bool('Accepted: the manifest always wins'),
    prune: flag.bool('Delete what was applied before, matches -l, and is no longer in the files'),
    'prune-allowlist': flag.array('A kind to prune, as group/version/kind'),
  },
  subcommands: [
    {
      name: 'view-last-applied',
      summary: 'View the manifest that was last applied to an object',
      usage: '(TYPE NAME | TYPE/NAME)',
      flags: { output: OUTPUT_FLAGS.output, ...FILE_FLAGS, ...SELECTOR_FLAG, ...ALL_FLAG },
      readOnly: true,
      takes: 'objects',
      run: viewLastApplied,
    },
  ],
  run,
};
