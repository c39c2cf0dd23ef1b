import { type FieldError, forbidden, invalid, required } from '../../../../kube/field-errors.ts';
import { compareQuantities } from '../../../../kube/quantity.ts';
import type { core } from '../../../../kube/types.ts';
import {
  driverName,
  eachOf,
  type Faults,
  inOrder,
  itemName,
  keysSet,
  noBacksteps,
  oneOf,
  present,
  relativePath,
  untilPassed,
} from '../checks.ts';
import { validateClaimSpec } from '../claims.ts';
import { FILE_FIELDS, validateFieldReference, validateResourceReference } from './environment.ts';

/** In the order that upstream looks at them: the first is the volume's source, and any other is one too many. */
const SOURCES = [
  ...([
    'emptyDir',
    'hostPath',
    'gitRepo',
    'gcePersistentDisk',
    'awsElasticBlockStore',
    'secret',
    'nfs',
    'iscsi',
  ] as const),
  ...([
    'glusterfs',
    'flocker',
    'persistentVolumeClaim',
    'rbd',
    'cinder',
    'cephfs',
    'quobyte',
    'downwardAPI',
    'fc',
  ] as const),
  ...(['flexVolume', 'configMap', 'azureFile', 'vsphereVolume', 'photonPersistentDisk', 'portworxVolume'] as const),
  ...(['azureDisk', 'storageos', 'projected', 'scaleIO', 'csi', 'ephemeral'] as const),
];
const HOST_PATH_TYPES = [
  '',
  'BlockDevice',
  'CharDevice',
  'Directory',
  'DirectoryOrCreate',
  'File',
  'FileOrCreate',
  'Socket',
];

function fileMode(path: string, mode: number | undefined): FieldError[] {
  const isOutside = mode !== undefined && (mode < 0 || mode > 0o777);
  return isOutside ? [invalid(path, mode, 'must be a number between 0 and 0777 (octal), both inclusive')] : [];
}

function* filePath(path: string, file: string): Faults {
  yield* present(path, file);
  yield* relativePath(path, file);
  if (/^\.\.[^/]/.test(file)) yield invalid(path, file, "must not start with '..'");
}

function* keyToPath(path: string, item: core.IKeyToPath): Faults {
  yield* present(`${path}.key`, item.key);
  yield* filePath(`${path}.path`, item.path);
  yield* fileMode(`${path}.mode`, item.mode);
}

function* downwardFiles(path: string, items: core.IDownwardAPIVolumeFile[] = []): Faults {
  for (const { path: file, fieldRef, resourceFieldRef, mode } of items) {
    yield* filePath(`${path}.path`, file);
    if (fieldRef) yield* validateFieldReference(`${path}.fieldRef`, fieldRef, FILE_FIELDS);
    else if (resourceFieldRef) {
      yield* present(`${path}.resourceFieldRef.containerName`, resourceFieldRef.containerName);
      yield* validateResourceReference(`${path}.resourceFieldRef`, resourceFieldRef);
    } else yield required(path, 'one of fieldRef and resourceFieldRef is required');
    yield* fileMode(`${path}.mode`, mode);
  }
}

const projection = untilPassed(function* (path, source: core.IVolumeProjection): Faults {
  for (const key of keysSet(source, ['secret', 'configMap'])) {
    yield* present(`${path}.${key}.name`, source[key]?.name);
    yield* eachOf(`${path}.${key}.items`, source[key]?.items, keyToPath);
  }
  yield* downwardFiles(`${path}.downwardAPI`, source.downwardAPI?.items);
  const { expirationSeconds = 3600 } = source.serviceAccountToken ?? {};
  if (expirationSeconds < 600) {
    yield invalid(
      `${path}.serviceAccountToken.expirationSeconds`,
      expirationSeconds,
      'may not specify a duration less than 10 minutes',
    );
  }
  if (source.serviceAccountToken?.path === '') yield required(`${path.replace(/\.sources\[\d+\]$/, '')}.path`);
  if (Object.keys(source).length > 1) yield forbidden(path, 'may not specify more than 1 volume type per source');
});

export function* validateHostPath(path: string, hostPath: core.IHostPathVolumeSource): Faults {
  if (!hostPath.path) yield required(`${path}.path`);
  else yield* [...noBacksteps(`${path}.path`, hostPath.path), ...oneOf(`${path}.type`, hostPath.type, HOST_PATH_TYPES)];
}

export function* validateNfs(path: string, nfs: core.INFSVolumeSource): Faults {
  yield* present(`${path}.server`, nfs.server);
  yield* present(`${path}.path`, nfs.path);
  if (!nfs.path.startsWith('/')) yield invalid(`${path}.path`, nfs.path, 'must be an absolute path');
}

function* validateSource(path: string, volume: core.IVolume): Faults {
  const { emptyDir, hostPath, secret, nfs, persistentVolumeClaim, downwardAPI, configMap, projected, csi, ephemeral } =
    volume;
  if (compareQuantities(emptyDir?.sizeLimit ?? 0, 0) < 0) {
    yield forbidden(`${path}.sizeLimit`, 'SizeLimit field must be a valid resource quantity');
  }
  if (hostPath) yield* validateHostPath(path, hostPath);
  if (nfs) yield* validateNfs(path, nfs);
  if (secret) yield* present(`${path}.secretName`, secret.secretName);
  if (configMap) yield* present(`${path}.name`, configMap.name);
  if (persistentVolumeClaim) yield* present(`${path}.claimName`, persistentVolumeClaim.claimName);
  if (csi) yield* driverName(`${path}.driver`, csi.driver);
  yield* fileMode(`${path}.defaultMode`, (secret ?? configMap ?? downwardAPI ?? projected)?.defaultMode);
  yield* eachOf(`${path}.items`, (secret ?? configMap)?.items, keyToPath);
  yield* downwardFiles(path, downwardAPI?.items);
  yield* eachOf(`${path}.sources`, projected?.sources, projection);
  const files = new Set<string>();
  for (const source of (projected?.sources ?? []).flatMap(({ secret, configMap }) => secret ?? configMap ?? [])) {
    for (const { path: file } of source.items ?? []) {
      if (files.has(file)) yield invalid(path, source.name, 'conflicting duplicate paths');
      files.add(file);
    }
  }
  if (volume.awsElasticBlockStore) yield* present(`${path}.volumeID`, volume.awsElasticBlockStore.volumeID);
  if (volume.gcePersistentDisk)
    yield* present(path.replace(/gceP(\w+)$/, 'p$1.pdName'), volume.gcePersistentDisk.pdName);
  for (const key of volume.azureFile ? (['secretName', 'shareName'] as const) : [])
    yield* present(`${path}.${key}`, volume.azureFile?.[key]);
  if (!ephemeral) return;
  const template = ephemeral.volumeClaimTemplate;
  yield* template
    ? validateClaimSpec(`${path}.volumeClaimTemplate.spec`, template.spec)
    : [required(`${path}.volumeClaimTemplate`)];
}

const validateSources = untilPassed(function* (path, volume: core.IVolume): Faults {
  const [source, ...others] = keysSet(volume, SOURCES);
  if (volume[source]) yield* validateSource(`${path}.${source}`, { name: '', [source]: volume[source] });
  else yield required(path, 'must specify a volume type');
  for (const other of others) yield forbidden(`${path}.${other}`, 'may not specify more than 1 volume type');
});

/** Adds the name of each volume that has no faults to `sound`. Only those can be mounted. */
export function validateVolumes(path: string, volumes: core.IVolume[] | undefined, sound: Set<string>): Faults {
  return eachOf(path, volumes, (at, volume) => {
    const faults = inOrder(validateSources(at, volume), itemName(`${at}.name`, volume.name, new Set(sound)));
    if (faults.length === 0) sound.add(volume.name);
    return faults;
  });
}
