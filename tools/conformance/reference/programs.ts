import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export const KUBERNETES_VERSION = '1.34.3';
const PACKAGES = [
  `kubernetes-server=${KUBERNETES_VERSION}`,
  `kubernetes-client=${KUBERNETES_VERSION}`,
  'etcd=3.4.16',
  'kubernetes-helm=3.19.0',
  'kustomize=5.8.1',
];
const CONTROL_PLANE = ['etcd', 'kube-apiserver', 'kube-scheduler', 'kube-controller-manager', 'kubectl'];

const missingFrom = (folder: string): string[] => CONTROL_PLANE.filter((name) => !existsSync(join(folder, name)));

/** The folder of the real programs: `KUBARIUM_PROGRAMS`, or a cache that is filled from conda-forge on first use. */
export function programsFolder(): string {
  const chosen = process.env.KUBARIUM_PROGRAMS;
  if (chosen) {
    const missing = missingFrom(chosen);
    if (missing.length > 0) throw new Error(`KUBARIUM_PROGRAMS: ${chosen} lacks ${missing.join(', ')}`);
    return resolve(chosen);
  }
  const prefix = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'kubarium-reference');
  const folder = join(prefix, 'bin');
  if (missingFrom(folder).length === 0) return folder;

  console.error(`Installing Kubernetes ${KUBERNETES_VERSION} from conda-forge into ${prefix}`);
  try {
    execFileSync('micromamba', ['create', '-q', '-y', '-p', prefix, '-c', 'conda-forge', ...PACKAGES], {
      stdio: ['ignore', 2, 2],
    });
  } catch (cause) {
    throw new Error(
      `micromamba is absent or failed: install it, or set KUBARIUM_PROGRAMS to a folder with ${CONTROL_PLANE.join(', ')}`,
      { cause },
    );
  }
  return folder;
}
