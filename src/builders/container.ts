import type { Container, core, ResourceList } from '../kube/types.ts';
import { Builder, canonicalResources } from './builder.ts';

export const PAUSE_IMAGE = 'registry.k8s.io/pause:3.10';

/** Each of the three resource methods replaces the whole `resources` block, and each port method the port list. */
export class ContainerBuilder extends Builder<Container> {
  name(name: string): this {
    return this.set(this.draft, { name });
  }

  image(image: string): this {
    return this.set(this.draft, { image });
  }

  /** A port with nothing but `hostPort`. `submittable` gives it the `containerPort` that an API server demands. */
  hostPort(hostPort: number): this {
    return this.containerPort([{ hostPort } as core.IContainerPort]);
  }

  containerPort(ports: core.IContainerPort[]): this {
    return this.set(this.draft, { ports });
  }

  /** Requests and limits alike. */
  resources(resources: ResourceList): this {
    const amounts = canonicalResources(resources);
    return this.set(this.draft, { resources: { requests: amounts, limits: amounts } });
  }

  resourceRequests(requests: ResourceList): this {
    return this.set(this.draft, { resources: { requests: canonicalResources(requests) } });
  }

  resourceLimits(limits: ResourceList): this {
    return this.set(this.draft, { resources: { limits: canonicalResources(limits) } });
  }
}

export function makeContainer(): ContainerBuilder {
  return new ContainerBuilder({ name: '' });
}
