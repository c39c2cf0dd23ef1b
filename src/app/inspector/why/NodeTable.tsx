import { type ReactNode, useState } from 'react';
import type { NodeVerdict } from '../../../insight/why/types.ts';
import { splitKey } from '../../../kube/meta.ts';
import { naturalOrder } from '../../map/grouping.ts';
import { useQuery } from '../../store/hooks.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { plainName } from './plugin-names.ts';

const PAGE = 200;

interface Column {
  id: string;
  label: string;
  hint?: string;
  /** A column of numbers sorts highest first. */
  score?(verdict: NodeVerdict): number | undefined;
}

function compare({ id, score }: Column, a: NodeVerdict, b: NodeVerdict): number {
  if (score) return (score(b) ?? -1) - (score(a) ?? -1);
  return id === 'node' ? naturalOrder(a.node, b.node) : naturalOrder(a.plugin ?? '', b.plugin ?? '');
}

export default function NodeTable({ pod }: { pod: string }): ReactNode {
  const { data: why } = useQuery('scheduling', 'why', [pod]);
  const [order, setOrder] = useState({ by: 'total', sign: 1 });
  const [limit, setLimit] = useState(PAGE);
  if (!why) return null;

  const scores: Column[] = why.scorers.map(({ plugin, weight }) => ({
    id: plugin,
    label: plainName(plugin),
    hint: `${plugin}, weight ${weight}`,
    score: (verdict) => verdict.scores[plugin],
  }));
  if (scores.length > 0) scores.push({ id: 'total', label: 'Total', score: ({ total }) => total });
  const columns: Column[] = [{ id: 'node', label: 'Node' }, ...scores, { id: 'verdict', label: 'Verdict' }];
  const sorted = columns.find(({ id }) => id === order.by) ?? columns[0];
  const rows = why.nodes.toSorted((a, b) => order.sign * compare(sorted, a, b));
  const isDescending = Boolean(sorted.score) === order.sign > 0;

  return (
    <Dialog title={`Every node for ${splitKey(pod).name}`} wide>
      <table className="table node-table">
        <thead>
          <tr>
            {columns.map((column) => (
              <th
                key={column.id}
                className={column.score ? 'number' : ''}
                aria-sort={column !== sorted ? undefined : isDescending ? 'descending' : 'ascending'}
              >
                <button
                  type="button"
                  title={column.hint}
                  onClick={() => setOrder({ by: column.id, sign: column === sorted ? -order.sign : 1 })}
                >
                  {column.label}
                  {column === sorted && (isDescending ? ' ↓' : ' ↑')}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, limit).map((verdict) => (
            <tr key={verdict.node}>
              <th>{verdict.node}</th>
              {scores.map(({ id, score }) => (
                <td key={id} className="number">
                  {score?.(verdict) ?? '–'}
                </td>
              ))}
              <td>
                <span className={verdict.feasible ? 'good' : 'bad'}>
                  {verdict.node === why.node ? '★ ' : verdict.feasible ? '✓ ' : `✕ ${verdict.plugin}: `}
                </span>
                {verdict.sentence}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > limit && (
        <Button onClick={() => setLimit(limit + PAGE)}>Show more of the {rows.length} nodes</Button>
      )}
    </Dialog>
  );
}
