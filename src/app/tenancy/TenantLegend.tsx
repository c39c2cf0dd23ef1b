import { Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApp, useAppState, useQuery } from '../store/hooks.ts';
import { SelectField } from '../ui/Field.tsx';
import { colourStyle } from '../ui/format.ts';
import { choose, useColourBy } from './choices.ts';
import type { TenancyChoices } from './state.ts';
import { coloured, everyTenant } from './tree.ts';
import './tenancy.css';

const COLOURINGS = { Workload: 'workload', Organization: 'organization', Project: 'project' };

/** Colours the map by tenant, and picks one tenant's pods out. */
export default function TenantLegend(): ReactNode {
  const app = useApp();
  const { data: tree = [] } = useQuery('tenancy', 'tree', []);
  const colourBy = useColourBy(tree);
  const only = useAppState(({ tenancy }) => tenancy.only);
  const colours = new Map(coloured(tree, colourBy).map(({ node, colour }) => [node, colour]));
  const pick = (key: string): void => {
    choose(app, { only: key === only ? undefined : key });
    app.set({ view: 'map' });
  };
  return (
    <section className="stack tenant-colours" aria-label="Tenants on the map">
      <h2 className="eyebrow">Tenants on the map</h2>
      <SelectField
        label="Colour pods by"
        options={COLOURINGS}
        value={colourBy}
        onChange={(value) => choose(app, { colourBy: value as TenancyChoices['colourBy'] })}
      />
      <ul className="tenant-legend">
        {everyTenant(tree)
          .filter(({ namespace }) => namespace)
          .map((node) => (
            <li key={node.key}>
              <button
                type="button"
                className={`row ${node.kind === 'Project' ? 'nested' : ''}`}
                style={colourStyle(colours.get(node))}
                aria-label={`Show only ${node.path}`}
                title={`Show only ${node.path}`}
                aria-pressed={node.key === only}
                onClick={() => pick(node.key)}
              >
                {colours.has(node) && <span className="swatch" />}
                <span className="truncate">{node.name}</span>
                <Eye className="push" />
              </button>
            </li>
          ))}
      </ul>
    </section>
  );
}
