// A dump is seldom whole. What its pods show to exist in the cluster they came from is marked as absent owners are,
// so that no controller takes it for deleted.
import { configReferences } from '../../kube/config-references.ts';
import type { Pod } from '../../kube/types.ts';
import { absentOwnerKind } from './absent-owner.ts';
import type { Reader } from './api.ts';

export function absenceMarker(kind: string, key: string): string {
  return `${kind}:${key.replace('/', ':')}`;
}

export function isLeftOutOfDump(api: Reader, kind: string, key: string): boolean {
  return api.get(absentOwnerKind.kind, absenceMarker(kind, key)) !== undefined;
}

/** The markers for a restored pod's node and, if it runs, for its ConfigMaps and Secrets, where those are missing. */
export function markersFor(api: Reader, { metadata, spec, status }: Pod): string[] {
  if (!spec?.nodeName) return [];
  const markers = api.get('Node', spec.nodeName) ? [] : [absenceMarker('Node', spec.nodeName)];
  if (status.phase !== 'Running') return markers;
  for (const { kind, name } of configReferences(spec)) {
    const key = `${metadata.namespace}/${name}`;
    if (!api.get(kind, key)) markers.push(absenceMarker(kind, key));
  }
  return markers;
}
