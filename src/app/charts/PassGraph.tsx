import { Background, Handle, type Node, type NodeProps, Position, ReactFlow, type Viewport } from '@xyflow/react';
import { Check, TriangleAlert, X } from 'lucide-react';
import { type ReactNode, useMemo, useRef, useState } from 'react';
import type { PassReport } from '../../insight/templating/pass.ts';
import { parseRef } from '../../insight/workload.ts';
import { useApp } from '../store/hooks.ts';
import { STILL_GRAPH } from '../ui/graph.ts';
import { useSize } from '../ui/use-size.ts';
import { GRAPH_WIDTH, layOutPass, type Stop } from './pass-layout.ts';
import './charts.css';

const MARGIN = 17;
const MAX_ZOOM = 1.3;
const MARKS = { good: <Check />, warn: <TriangleAlert />, bad: <X />, neutral: undefined };

function StopCard({ data: { title, detail, tone, object } }: NodeProps<Node<Stop>>): ReactNode {
  const app = useApp();
  const Card = object ? 'button' : 'div';
  return (
    <>
      <Card className={`charts-stop ${tone}`} title={title} onClick={object && (() => app.select(object))}>
        <strong className="truncate">{title}</strong>{' '}
        <small>
          {MARKS[tone]} {detail}
        </small>
      </Card>
      {[Position.Top, Position.Left].map((side) => (
        <Handle key={side} id={side} type="target" position={side} isConnectable={false} />
      ))}
      {[Position.Bottom, Position.Right].map((side) => (
        <Handle key={side} id={side} type="source" position={side} isConnectable={false} />
      ))}
    </>
  );
}

const NODE_TYPES = { stop: StopCard };

/** Parent, engine, each patcher, apply and children, as the last pass went. It fits its frame's width until it is moved. */
export function PassGraph({ id, label, report }: { id: string; label: string; report: PassReport }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const frame = useSize(element);
  const [moved, setMoved] = useState<Viewport>();
  const { nodes, edges } = useMemo(() => layOutPass(parseRef(id), label, report), [id, label, report]);
  const fitted = useMemo(() => {
    const width = frame?.width ?? GRAPH_WIDTH;
    const zoom = Math.min(MAX_ZOOM, (width - 2 * MARGIN) / GRAPH_WIDTH);
    return { x: (width - GRAPH_WIDTH * zoom) / 2, y: MARGIN, zoom };
  }, [frame]);
  return (
    <div className="charts-graph" ref={element}>
      {frame && (
        <ReactFlow
          {...STILL_GRAPH}
          aria-label={`The last pass of ${label}`}
          nodes={nodes}
          edges={edges}
          nodeTypes={NODE_TYPES}
          viewport={moved ?? fitted}
          onMove={(event, viewport) => event && setMoved(viewport)}
          minZoom={0.2}
        >
          <Background gap={18} />
        </ReactFlow>
      )}
    </div>
  );
}
