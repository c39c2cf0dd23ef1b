// Everything that appears on the screen. Adding a panel is one new file, with a default export, and one line here.
import { type ComponentType, lazy } from 'react';
import { type Ref, WORKLOAD_KINDS } from '../insight/workload.ts';
import DropZone from './editor/DropZone.tsx';
import MapView from './map/MapView.tsx';
import ShareButton from './share/ShareButton.tsx';
import SearchButton from './search/SearchButton.tsx';
import type { AppState } from './store/state.ts';
import WorkloadList from './workloads/WorkloadList.tsx';

export interface Panel {
  id: string;
  Component: ComponentType;
  /** Always, if absent. It runs on every change, so it should only look something up. */
  when?(state: AppState): boolean;
  /** Whether a background panel also runs in a docs page's frame, where nothing is stored or imported. */
  inEmbeds?: boolean;
}

export interface InspectorPanel {
  id: string;
  Component: ComponentType<{ selection: Ref }>;
  /** All kinds, if absent. */
  kinds?: readonly string[];
  /** Set for a panel that the opening screen can do without, so that its code is fetched later. */
  isLate?: boolean;
}

const hasScenario = ({ scenario }: AppState): boolean => scenario !== undefined;
const hasTidb = ({ kinds }: AppState): boolean => kinds.includes('TidbCluster');
const hasStacks = ({ kinds }: AppState): boolean => kinds.includes('StackDefinition');
const hasTenants = ({ kinds }: AppState): boolean => kinds.includes('Organization') || kinds.includes('Project');

/** The middle of the screen, one at a time. */
export const views: readonly (Panel & { label: string })[] = [
  { id: 'map', label: 'Map', Component: MapView },
  { id: 'flow', label: 'Flow', Component: lazy(() => import('./flow/FlowView.tsx')) },
  { id: 'charts', label: 'Charts', Component: lazy(() => import('./charts/ChartsView.tsx')) },
  {
    id: 'tenants',
    label: 'Tenants',
    when: (state) => hasTenants(state) || state.view === 'tenants',
    Component: lazy(() => import('./tenancy/TenantsView.tsx')),
  },
  { id: 'check', label: 'Check', Component: lazy(() => import('./resilience/CheckView.tsx')) },
  { id: 'yaml', label: 'YAML', Component: lazy(() => import('./editor/YamlView.tsx')) },
];

/** The left column, from the top. */
export const sidebarPanels: readonly Panel[] = [
  { id: 'steps', when: hasScenario, Component: lazy(() => import('./lessons/StepPanel.tsx')) },
  { id: 'workloads', Component: WorkloadList },
  { id: 'tenants', when: hasTenants, Component: lazy(() => import('./tenancy/TenancySidebar.tsx')) },
  { id: 'templating', when: hasStacks, Component: lazy(() => import('./charts/TemplatingSidebar.tsx')) },
  { id: 'tidb', when: hasTidb, Component: lazy(() => import('./tidb/TidbSidebar.tsx')) },
];

/** The right end of the top bar. */
export const topBarPanels: readonly Panel[] = [
  { id: 'search', Component: SearchButton },
  { id: 'import', Component: lazy(() => import('./editor/ImportButton.tsx')) },
  { id: 'lessons', Component: lazy(() => import('./lessons/Buttons.tsx')) },
  { id: 'share', Component: ShareButton },
];

/** With no place of their own: listeners and overlays. */
export const backgroundPanels: readonly Panel[] = [
  // Not lazy: what is pasted or dropped before it listens would be lost.
  { id: 'drop', Component: DropZone },
  { id: 'shortcuts', Component: lazy(() => import('./shell/Shortcuts.tsx')) },
  { id: 'scenario', inEmbeds: true, when: hasScenario, Component: lazy(() => import('./lessons/ScenarioWatcher.tsx')) },
  { id: 'present', when: ({ isPresenting }) => isPresenting, Component: lazy(() => import('./present/Presenter.tsx')) },
  { id: 'tenant-marks', inEmbeds: true, when: hasTenants, Component: lazy(() => import('./tenancy/TenantMarks.tsx')) },
  { id: 'tidb-marks', inEmbeds: true, when: hasTidb, Component: lazy(() => import('./tidb/MapMarks.tsx')) },
];

const TENANT_KINDS = [
  'Organization',
  'Project',
  'ClusterManager',
  'KubernetesCluster',
  'ComputeCluster',
  'ApplicationSet',
];
const REPLICATED_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet'];

/** The inspector's first tab, from the top. */
export const inspectorPanels: readonly InspectorPanel[] = [
  { id: 'tidb', kinds: ['Pod'], Component: lazy(() => import('./tidb/PodVerdicts.tsx')) },
  { id: 'workload', kinds: WORKLOAD_KINDS, Component: lazy(() => import('./inspector/WorkloadPanel.tsx')) },
  { id: 'tenant', kinds: TENANT_KINDS, Component: lazy(() => import('./tenancy/TenantPanel.tsx')) },
  { id: 'obstacles', isLate: true, Component: lazy(() => import('./inspector/ObstaclePanel.tsx')) },
  { id: 'why', kinds: ['Pod'], Component: lazy(() => import('./inspector/why/WhyPanel.tsx')) },
  { id: 'fixes', isLate: true, Component: lazy(() => import('./inspector/FixPanel.tsx')) },
  { id: 'spread', kinds: WORKLOAD_KINDS, Component: lazy(() => import('./inspector/SpreadSection.tsx')) },
  { id: 'traps', kinds: WORKLOAD_KINDS, isLate: true, Component: lazy(() => import('./inspector/TrapPanel.tsx')) },
  { id: 'series', kinds: REPLICATED_KINDS, isLate: true, Component: lazy(() => import('./inspector/SeriesPanel.tsx')) },
  { id: 'node', kinds: ['Node'], Component: lazy(() => import('./inspector/NodePanel.tsx')) },
  { id: 'scheduler-says', kinds: ['Pod'], Component: lazy(() => import('./inspector/why/NodeVerdicts.tsx')) },
  { id: 'object', Component: lazy(() => import('./inspector/ObjectPanel.tsx')) },
  { id: 'causes', isLate: true, Component: lazy(() => import('./inspector/CausePanel.tsx')) },
  { id: 'ignored', Component: lazy(() => import('./inspector/IgnoredPanel.tsx')) },
];
