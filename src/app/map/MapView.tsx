import { Background, type Node, ReactFlow, type Viewport } from '@xyflow/react';
import { Scan } from 'lucide-react';
import { type ReactNode, useMemo, useRef, useState } from 'react';
import { useApp, useAppState } from '../store/hooks.ts';
import { Button } from '../ui/Button.tsx';
import { STILL_GRAPH } from '../ui/graph.ts';
import { useSize } from '../ui/use-size.ts';
import { DomainBox } from './DomainBox.tsx';
import { groupNodes } from './grouping.ts';
import { type Box, fitScale, layOut, type MapLayout, type Size } from './layout.ts';
import { MapBar } from './MapBar.tsx';
import { NodeCard } from './NodeCard.tsx';
import { Tray } from './Tray.tsx';
import './map.css';

const NODE_TYPES = { domain: DomainBox, card: NodeCard, tray: Tray };
const MARGIN = { x: 17, y: 9 };
const MAX_FIT_ZOOM = 1.6;

function graphOf({ domains, cards, tray }: MapLayout): Node[] {
  const placed = ({ x, y, width, height }: Box): Omit<Node, 'id' | 'data'> => ({
    position: { x, y },
    width,
    height,
    measured: { width, height },
    handles: [],
  });
  return [
    ...domains.map((box) => ({
      id: `domain ${box.value ?? ' '}`,
      type: 'domain',
      data: { value: box.value, nodes: box.nodes },
      ...placed(box),
    })),
    ...cards.map((box) => ({ id: `node ${box.name}`, type: 'card', data: { name: box.name }, ...placed(box) })),
    { id: 'tray', type: 'tray', data: {}, ...placed(tray) },
  ];
}

function fitted(layout: MapLayout, frame: Size): Viewport {
  const inner = { width: frame.width - 2 * MARGIN.x, height: frame.height - 2 * MARGIN.y };
  const zoom = Math.min(MAX_FIT_ZOOM, fitScale(layout, inner));
  return { x: (frame.width - layout.width * zoom) / 2, y: MARGIN.y, zoom };
}

/** It fits its frame until the user pans or zooms. */
function Picture({ frame }: { frame: Size }): ReactNode {
  const { rows } = useApp().state;
  const version = useAppState((state) => state.rows.versions.layout);
  const groupBy = useAppState((state) => state.groupBy);
  const [moved, setMoved] = useState<Viewport>();
  const { layout, nodes } = useMemo(() => {
    const laidOut = layOut(groupNodes(rows, groupBy), frame);
    return { version, layout: laidOut, nodes: graphOf(laidOut) };
  }, [rows, version, groupBy, frame]);
  const whole = useMemo(() => fitted(layout, frame), [layout, frame]);

  return (
    <>
      <ReactFlow
        {...STILL_GRAPH}
        aria-label="Map of the cluster"
        nodes={nodes}
        nodeTypes={NODE_TYPES}
        viewport={moved ?? whole}
        onMove={(event, viewport) => event instanceof Event && setMoved(viewport)}
        minZoom={Math.min(0.3, whole.zoom / 2)}
        maxZoom={2.5}
      >
        <Background gap={18} />
      </ReactFlow>
      {moved && (
        <Button className="map-fit" onClick={() => setMoved(undefined)}>
          <Scan /> Show all
        </Button>
      )}
    </>
  );
}

export default function MapView(): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const frame = useSize(element);
  const picture = useAppState(({ run, groupBy }) => `${run} ${groupBy}`);
  return (
    <>
      <MapBar />
      <div className="map-canvas" ref={element}>
        {frame && <Picture key={picture} frame={frame} />}
      </div>
    </>
  );
}
