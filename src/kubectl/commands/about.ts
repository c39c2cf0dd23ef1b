// What the cluster serves, and what kubectl is set to.
import type { RegisteredKind } from '../../engine/api/kind.ts';
import type { Task } from '../../engine/runtime/tasks.ts';
import { compareStrings } from '../../kube/json.ts';
import { groupOf } from '../../kube/meta.ts';
import { KUBERNETES_VERSION } from '../../kube/well-known.ts';
import { toYaml } from '../../kube/yaml/write.ts';
import { type Call, CONTEXT_NAME } from '../call.ts';
import type { Command } from '../command.ts';
import { NO_HEADERS_FLAG } from '../common-flags.ts';
import { servedKinds, versionsOf } from '../discovery.ts';
import { KubectlError } from '../errors.ts';
import { flag } from '../flags.ts';
import { renderKustomization } from '../kustomization.ts';
import { indentedJson } from '../print/objects.ts';
import { align, TABLE } from '../print/text.ts';

const VERSION = { major: '1', minor: '34', gitVersion: KUBERNETES_VERSION };
const ALL_VERBS = ['create', 'delete', 'deletecollection', 'get', 'list', 'patch', 'update', 'watch'];

export function printTable(call: Call, headings: readonly string[], rows: readonly string[][]): void {
  call.io.out(align(call.flags.bool('no-headers') ? rows : [headings, ...rows], TABLE));
}

function listResources(call: Call): void {
  const { flags } = call;
  const [output, sortBy] = [flags.text('output'), flags.text('sort-by')];
  if (!['', 'wide', 'name'].includes(output)) throw new KubectlError(`--output ${output} is not available`);
  const verbsOf = (kind: RegisteredKind) => kind.verbs ?? ALL_VERBS;
  const orderOf = (kind: RegisteredKind) =>
    sortBy === 'kind' ? kind.kind : sortBy === 'name' ? '' : groupOf(kind.apiVersion);
  const kinds = servedKinds(call.server.api.kinds)
    .filter((kind) => groupOf(kind.apiVersion) === flags.text('api-group', groupOf(kind.apiVersion)))
    .filter((kind) => kind.namespaced === flags.bool('namespaced', kind.namespaced))
    .filter((kind) => flags.list('verbs').every((verb) => verbsOf(kind).includes(verb)))
    .filter((kind) => flags.list('categories').every((category) => kind.categories?.includes(category)))
    .sort((a, b) => compareStrings(orderOf(a), orderOf(b)) || compareStrings(a.plural, b.plural));
  if (output === 'name')
    return kinds.forEach((kind) => call.print([kind.plural, groupOf(kind.apiVersion)].filter(Boolean).join('.')));
  const shown = (cells: string[]) => cells.slice(0, output === 'wide' ? undefined : -2);
  const rows = kinds.map((kind) =>
    [
      kind.plural,
      kind.shortNames ?? [],
      kind.apiVersion,
      kind.namespaced,
      kind.kind,
      verbsOf(kind),
      kind.categories ?? [],
    ].map(String),
  );
  printTable(
    call,
    shown(['NAME', 'SHORTNAMES', 'APIVERSION', 'NAMESPACED', 'KIND', 'VERBS', 'CATEGORIES']),
    rows.map(shown),
  );
}

export const apiResources: Command = {
  name: 'api-resources',
  summary: 'Print the supported API resources on the server',
  readOnly: true,
  flags: {
    ...NO_HEADERS_FLAG,
    output: flag.string('wide or name', { short: 'o', choices: ['wide', 'name'] }),
    'api-group': flag.string('Only those of this group'),
    namespaced: flag.bool('Only those that are, or with =false are not, in namespaces'),
    verbs: flag.list('Only those that take these verbs'),
    categories: flag.list('Only those in these categories'),
    'sort-by': flag.string('name or kind', { choices: ['name', 'kind'] }),
  },
  run: listResources,
};

export const apiVersions: Command = {
  name: 'api-versions',
  summary: 'Print the supported API versions on the server, in the form of "group/version"',
  readOnly: true,
  run: (call: Call) =>
    call.print([...new Set(servedKinds(call.server.api.kinds).flatMap(versionsOf))].sort().join('\n')),
};

export const version: Command = {
  name: 'version',
  summary: 'Print the client and server version information',
  readOnly: true,
  flags: {
    client: flag.bool("Only the client's"),
    output: flag.string('yaml or json', { short: 'o', choices: ['yaml', 'json'] }),
  },
  run(call: Call) {
    const serverVersion = call.flags.bool('client') ? undefined : VERSION;
    const all = { clientVersion: VERSION, kustomizeVersion: 'v5.7.1', serverVersion };
    const output = call.flags.text('output');
    if (output === 'yaml' || output === 'json')
      return call.print(output === 'yaml' ? toYaml(all) : indentedJson(all, '  '));
    if (output) throw new KubectlError("--output must be 'yaml' or 'json'");
    call.print(`Client Version: ${VERSION.gitVersion}\nKustomize Version: ${all.kustomizeVersion}`);
    if (serverVersion) call.print(`Server Version: ${VERSION.gitVersion}`);
  },
};

function setContext(call: Call): void {
  const { flags, args, io } = call;
  if ((args.at(0) ?? (flags.bool('current') && CONTEXT_NAME)) !== CONTEXT_NAME) {
    throw new KubectlError(`there is one context here: name ${CONTEXT_NAME}, or pass --current`);
  }
  if (!io.settings) throw new KubectlError('nothing keeps settings here; pass --namespace to each command');
  if (flags.has('namespace')) io.settings.namespace = flags.text('namespace');
  call.print(`Context "${CONTEXT_NAME}" modified.`);
}

export const config: Command = {
  name: 'config',
  summary: 'Choose the namespace that commands work in',
  subcommands: [
    {
      name: 'current-context',
      summary: 'Display the current-context',
      readOnly: true,
      run: (call: Call) => call.print(CONTEXT_NAME),
    },
    {
      name: 'get-contexts',
      summary: 'Describe the context',
      readOnly: true,
      run: (call: Call) =>
        printTable(
          call,
          ['CURRENT', 'NAME', 'CLUSTER', 'AUTHINFO', 'NAMESPACE'],
          [['*', CONTEXT_NAME, CONTEXT_NAME, call.server.api.user.name, call.io.settings?.namespace ?? '']],
        ),
    },
    {
      name: 'set-context',
      summary: 'Set the namespace of the context',
      examples: ['config set-context --current --namespace=shop'],
      flags: { current: flag.bool('The context in use') },
      run: setContext,
    },
  ],
};

export const kustomize: Command = {
  name: 'kustomize',
  summary: 'Build a kustomization target from a directory',
  usage: '[FOLDER]',
  *run(call: Call): Task<void> {
    const objects = yield* renderKustomization(call, call.args.at(0) ?? '.');
    call.io.out(objects.map(toYaml).join('---\n'));
  },
};

/** Commands that need a running container. */
export const UNAVAILABLE: Command[] = Object.entries({
  logs: 'no image runs in this cluster, so there are no logs; try "kubectl describe pod" or "kubectl events"',
  exec: 'no image runs in this cluster, so there is no container to run a command in',
  attach: 'no image runs in this cluster, so there is nothing to attach to',
  debug: 'no image runs in this cluster, so there is nothing to debug; try "kubectl describe pod"',
  cp: 'no image runs in this cluster, so there are no files to copy',
  'port-forward': 'this cluster has no network, so there is no port to forward',
  proxy: 'this cluster has no network, so there is nothing to proxy',
}).map(([name, reason]) => ({
  name,
  summary: 'Not possible in a simulated cluster',
  readOnly: true,
  unavailable: reason,
}));
