import { queue, website } from '../../operators/templating/examples/index.ts';
import { type Preset, threeZones } from './basic.ts';

export const templating: Preset = {
  id: 'templating',
  title: 'Templating reconciler',
  description: 'A Helm chart and a kustomization, each rendered from the spec of a custom object.',
  focus: 'Deployment/default/blog-web',
  view: 'charts',
  objects: () => [...threeZones(2, { memory: '8Gi' }), ...website.objects, ...queue.objects],
};
