import { controllerOf, controllerReference, isTerminating, keyFor } from '../../../kube/meta.ts';
import { type Controller, watch, watchEdits } from '../../controller.ts';

/** Makes the claim for each of a pod's generic ephemeral volumes. The pod owns it, so it goes with the pod. */
export const ephemeralVolumes: Controller = {
  name: 'ephemeral-volume-controller',
  watches: [
    watchEdits('Pod', ({ key, before, after }) =>
      !before && after?.spec.volumes?.some(({ ephemeral }) => ephemeral) ? [key] : undefined,
    ),
    watch('PersistentVolumeClaim', ({ before, after }) => {
      const owner = before && !after ? controllerOf(before) : undefined;
      return owner?.kind === 'Pod' ? [keyFor(before?.metadata.namespace, owner.name)] : undefined;
    }),
  ],
  reconcile(key, { api }) {
    const pod = api.get('Pod', key);
    if (!pod || isTerminating(pod)) return undefined;
    const { namespace } = pod.metadata;
    for (const volume of pod.spec.volumes ?? []) {
      const template = volume.ephemeral?.volumeClaimTemplate;
      const name = `${pod.metadata.name}-${volume.name}`;
      if (!template || api.get('PersistentVolumeClaim', keyFor(namespace, name))) continue;
      const { labels, annotations } = template.metadata ?? {};
      const metadata = { name, namespace, labels, annotations, ownerReferences: [controllerReference(pod)] };
      const why = `pod ${pod.metadata.name} has the ephemeral volume ${volume.name}`;
      api.create({ apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata, spec: template.spec }, { why });
    }
    return undefined;
  },
};
