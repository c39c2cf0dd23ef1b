// Everything that appears on the screen. Adding a panel is one new file, with a default export, and one line here.
import { type ComponentType, lazy } from 'react';
import { type Ref, WORKLOAD_KINDS } from '../insight/workload.ts';
import MapView from './map/MapView.tsx';
import type { AppState } from './store/state.ts';
import WorkloadList from './workloads/WorkloadList.tsx';

export interface Panel {
  id: string;
  Component: ComponentType;
  /** Always, if absent. It runs on every change, so it should only look something up. */
  when?(state: AppState): boolean;
}

export interface InspectorPanel {
  id: string;
  Component: ComponentType<{ selection: Ref }>;
  /** All kinds, if absent. */
  kinds?: readonly string[];
}

const hasTidb = ({ kinds }: AppState): boolean => kinds.includes('TidbCluster');

/** The middle of the screen, one at a time. */
export const views: readonly (Panel & { label: string })[] = [
  { id: 'map', label: 'Map', Component: MapView },
  { id: 'flow', label: 'Flow', Component: lazy(() => import('./flow/FlowView.tsx')) },
  { id: 'charts', label: 'Charts', Component: lazy(() => import('./charts/ChartsView.tsx')) },
  { id: 'yaml', label: 'YAML', Component: lazy(() => import('./editor/YamlView.tsx')) },
];

/** The left column, from the top. */
export const sidebarPanels: readonly Panel[] = [
  { id: 'workloads', Component: WorkloadList },
  { id: 'tidb', when: hasTidb, Component: lazy(() => import('./tidb/TidbPanel.tsx')) },
];

/** The right end of the top bar. */
export const topBarPanels: readonly Panel[] = [
  { id: 'import', Component: lazy(() => import('./editor/ImportButton.tsx')) },
];

/** With no place of their own: listeners and overlays. */
export const backgroundPanels: readonly Panel[] = [
  { id: 'drop', Component: lazy(() => import('./editor/DropZone.tsx')) },
  { id: 'shortcuts', Component: lazy(() => import('./shell/Shortcuts.tsx')) },
  { id: 'tidb-marks', when: hasTidb, Component: lazy(() => import('./tidb/MapMarks.tsx')) },
];

/** The inspector's first tab, from the top. */
export const inspectorPanels: readonly InspectorPanel[] = [
  { id: 'tidb', kinds: ['Pod'], Component: lazy(() => import('./tidb/PodVerdicts.tsx')) },
  { id: 'why', kinds: ['Pod'], Component: lazy(() => import('./inspector/why/WhyPanel.tsx')) },
  { id: 'workload', kinds: WORKLOAD_KINDS, Component: lazy(() => import('./inspector/WorkloadPanel.tsx')) },
  { id: 'node', kinds: ['Node'], Component: lazy(() => import('./inspector/NodePanel.tsx')) },
  { id: 'scheduler-says', kinds: ['Pod'], Component: lazy(() => import('./inspector/why/NodeVerdicts.tsx')) },
  { id: 'object', Component: lazy(() => import('./inspector/ObjectPanel.tsx')) },
  { id: 'ignored', Component: lazy(() => import('./inspector/IgnoredPanel.tsx')) },
];
