import { Fragment, type ReactNode } from 'react';
import type { Ref } from '../../insight/workload.ts';
import { keyFor } from '../../kube/meta.ts';
import type { TenantNode } from '../../operators/tenancy/overview.ts';
import { Gone } from '../inspector/Gone.tsx';
import { mergePatch } from '../store/commands.ts';
import { useApp, useQuery } from '../store/hooks.ts';
import { SelectField } from '../ui/Field.tsx';
import { Section } from '../ui/Section.tsx';
import { StateBadges, StateNotes } from './TenantState.tsx';
import { everyTenant } from './tree.ts';
import { UsageBars } from './UsageBars.tsx';
import './tenancy.css';

const BEHAVIORS = { Normal: 'Works', Stall: 'Stalls', Fail: 'Fails' };

const stamp = (time?: string, user?: string): string | undefined => time && (user ? `by ${user}, ${time}` : time);

function StandIns({ standIns }: Pick<TenantNode, 'standIns'>): ReactNode {
  const app = useApp();
  return (
    <Section title="In the simulated cloud">
      {standIns.map(({ kind, title, name, namespace, behavior, phase = 'unknown' }) => (
        <SelectField
          key={kind}
          label={`Its ${title}`}
          hint={`Now ${phase === 'error' ? 'failed' : phase}.`}
          options={BEHAVIORS}
          value={behavior}
          onChange={(wanted) =>
            void app.kubectl(mergePatch({ kind, key: keyFor(namespace, name) }, { spec: { behavior: wanted } }))
          }
        />
      ))}
    </Section>
  );
}

/** A tenant in the inspector: its state, its stamps, and the stand-ins that it depends on. */
export default function TenantPanel({ selection }: { selection: Ref }): ReactNode {
  const { data: tree } = useQuery('tenancy', 'tree', []);
  if (!tree) return null;
  const node = everyTenant(tree).find(({ kind, key }) => kind === selection.kind && key === selection.key);
  if (!node) return <Gone kind={selection.kind} />;
  const facts = Object.entries({
    Id: node.id,
    Namespace: node.namespace,
    Created: stamp(node.creationTime, node.createdBy),
    Modified: stamp(node.modifiedTime, node.modifiedBy),
  }).filter(([, value]) => value);
  return (
    <>
      <Section title="Tenant">
        <div className="row">
          <StateBadges node={node} />
        </div>
        <StateNotes node={node} />
        {node.description && <p className="tenant-text">{node.description}</p>}
        {node.usage && <UsageBars usage={node.usage} />}
        <dl className="tenant-facts small">
          {facts.map(([label, value]) => (
            <Fragment key={label}>
              <dt className="muted">{label}</dt>
              <dd className="tenant-text">{value}</dd>
            </Fragment>
          ))}
        </dl>
      </Section>
      {node.standIns.length > 0 && <StandIns standIns={node.standIns} />}
    </>
  );
}
