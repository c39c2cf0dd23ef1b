import { Background, type Node } from '@xyflow/react';
import { lazy, type ReactNode, useMemo, useRef } from 'react';
import type { ClusterRows } from '../store/cluster-rows.ts';
import { useApp, useAppState } from '../store/hooks.ts';
import { Boundary } from '../ui/Boundary.tsx';
import { useSize } from '../ui/use-size.ts';
import { groupNodes } from './grouping.ts';
import { layOut, type MapLayout, type Size } from './layout.ts';
import { MapBar } from './MapBar.tsx';
import { graphNode, Stage } from './Stage.tsx';
import { useCamera } from './use-camera.ts';
import './map.css';

const LargeMap = lazy(() => import('./large/LargeMap.tsx'));

/** With more cards or chips than these, the page cannot keep up, and a canvas paints them. */
const MAX_CARDS = 100;
const MAX_CHIPS = 1500;
const READABLE_ZOOM = 0.6;

function isLarge({ nodes, pods, pending }: ClusterRows): boolean {
  return nodes.size > MAX_CARDS || pods.size - pending.size > MAX_CHIPS;
}

function graphOf({ domains, cards, tray }: MapLayout): Node[] {
  return [
    ...domains.map(({ value, nodes, ...box }) => graphNode(`domain ${value ?? ' '}`, 'domain', box, { value, nodes })),
    ...cards.map(({ name, ...box }) => graphNode(`node ${name}`, 'card', box, { name })),
    graphNode('tray', 'tray', tray, {}),
  ];
}

function SmallMap({ frame }: { frame: Size }): ReactNode {
  const { rows } = useApp().state;
  const version = useAppState((state) => state.rows.versions.layout);
  const groupBy = useAppState((state) => state.groupBy);
  const { layout, nodes } = useMemo(() => {
    const laidOut = layOut(groupNodes(rows, groupBy), frame);
    return { version, layout: laidOut, nodes: graphOf(laidOut) };
  }, [rows, version, groupBy, frame]);
  const camera = useCamera(layout, frame);
  return (
    <Stage camera={camera} layout={layout} nodes={nodes} readableZoom={READABLE_ZOOM}>
      <Background gap={18} />
    </Stage>
  );
}

export default function MapView(): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const frame = useSize(element);
  const picture = useAppState(({ run, groupBy }) => `${run} ${groupBy}`);
  const Picture = useAppState(({ rows }) => (isLarge(rows) ? LargeMap : SmallMap));
  return (
    <>
      <MapBar />
      <div className={`map-canvas ${Picture === LargeMap ? 'large' : ''}`} ref={element}>
        <Boundary>{frame && <Picture key={picture} frame={frame} />}</Boundary>
      </div>
    </>
  );
}
