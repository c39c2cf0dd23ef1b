import type { ReactNode } from 'react';
import { useQuery } from '../store/hooks.ts';
import { ClusterSection } from './ClusterSection.tsx';
import { WebhookSection } from './WebhookSection.tsx';
import './tidb.css';

export default function TidbPanel(): ReactNode {
  const { data, error } = useQuery('tidb', 'overview', []);
  if (error) return <p className="callout bad">{error}</p>;
  if (!data) return null;
  return (
    <div className="tidb">
      {data.clusters.map((cluster) => (
        <ClusterSection key={cluster.key} cluster={cluster} />
      ))}
      <WebhookSection overview={data} />
    </div>
  );
}
