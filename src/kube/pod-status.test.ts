import { expect, test } from 'vitest';
import { podStatusText, summarisePod } from './pod-status.ts';
import type { core, Pod } from './types.ts';

function container(
  name: string,
  state: core.IContainerState,
  more: Partial<core.IContainerStatus> = {},
): core.IContainerStatus {
  return { name, state, ready: state.running !== undefined, restartCount: 0, image: '', imageID: '', ...more };
}

function pod(status: Pod['status'], deletionTimestamp?: string): Pod {
  const initContainers = [{ name: 'proxy', restartPolicy: 'Always' }, { name: 'prepare' }];
  const spec = { initContainers, containers: [{ name: 'app' }] };
  return { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'p', deletionTimestamp }, spec, status };
}

const proxy = container('proxy', { running: {} }, { started: true, restartCount: 1 });
const prepared = [proxy, container('prepare', { terminated: { exitCode: 0 } }, { restartCount: 7 })];
const withApp = (state: core.IContainerState, phase: Pod['status']['phase'] = 'Running') => ({
  phase,
  initContainerStatuses: prepared,
  containerStatuses: [container('app', state, { restartCount: 2 })],
});
const NOW = '2025-01-01T00:00:00Z';

test.each<[string, Pod]>([
  ['Pending', pod({ phase: 'Pending' })],
  [
    'SchedulingGated',
    pod({ phase: 'Pending', conditions: [{ type: 'PodScheduled', status: 'False', reason: 'SchedulingGated' }] }),
  ],
  ['Init:1/2', pod({ initContainerStatuses: [proxy, container('prepare', { running: {} })] })],
  ['Init:ExitCode:3', pod({ initContainerStatuses: [proxy, container('prepare', { terminated: { exitCode: 3 } })] })],
  ['Running', pod(withApp({ running: {} }))],
  ['CrashLoopBackOff', pod(withApp({ waiting: { reason: 'CrashLoopBackOff' } }))],
  ['Evicted', pod({ phase: 'Failed', reason: 'Evicted' })],
  ['Terminating', pod(withApp({ running: {} }), NOW)],
  ['Completed', pod(withApp({ terminated: { exitCode: 0, reason: 'Completed' } }, 'Succeeded'), NOW)],
])('%s', (text, given) => {
  expect(podStatusText(given)).toBe(text);
});

test('once a pod is initialised, sidecars count and other init containers do not', () => {
  expect(summarisePod(pod(withApp({ running: {} })))).toMatchObject({ ready: 2, containers: 2, restarts: 3 });
});
