import type { ReactNode } from 'react';
import { FlowBar } from '../FlowBar.tsx';

export default function Resources(): ReactNode {
  return <FlowBar />;
}
