// The numbers behind refusals and decisions, as plain data. Sentences are made of these, never of messages.
import type { Requirement } from '../../kube/selectors.ts';
import type { Taint } from '../../kube/taints.ts';

/** In millicores for CPU, and in whole units for all else. */
export interface Shortage {
  resource: string;
  requested: number;
  used: number;
  allocatable: number;
}

/** A requirement that a node fails, and the value that it has instead. */
export interface Mismatch {
  requirement: Requirement;
  actual: string | undefined;
}

export interface PodTermFacts {
  selector: string;
  topologyKey: string;
  domain: string;
}

export type VolumeProblem =
  | { problem: 'pinned'; claim: string; volume: string; mismatches: Mismatch[] }
  | { problem: 'lost'; claim: string; volume: string }
  | { problem: 'promised'; claim: string; node: string }
  | { problem: 'no-volume' | 'topology' | 'capacity'; claim: string; storageClass: string; size: string };

export type Facts =
  | { type: 'cordoned' }
  | { type: 'other-node'; wanted: string[] }
  | { type: 'taint'; taint: Taint }
  | { type: 'node-affinity'; source: 'nodeSelector' | 'affinity' | 'profile'; mismatches: Mismatch[] }
  | { type: 'conflicting-names' }
  | { type: 'port'; port: number; protocol: string; holder: string }
  | { type: 'resources'; shortages: Shortage[] }
  | { type: 'missing-label'; topologyKey: string; rule: 'spread' | 'affinity' }
  | ({ type: 'skew'; count: number; self: number; minimum: number; skew: number; maxSkew: number } & PodTermFacts)
  | ({ type: 'affinity' } & PodTermFacts)
  | ({ type: 'anti-affinity' | 'repelled'; pods: string[] } & PodTermFacts)
  | { type: 'claim'; claim: string; problem: 'missing' | 'terminating' | 'lost' | 'foreign' }
  | { type: 'unbound-claim'; claim: string; storageClass: string; classExists: boolean }
  | { type: 'claim-in-use'; claim: string; holder: string }
  | { type: 'disk-in-use'; volume: string; holder: string }
  | { type: 'volume-limit'; driver: string; attached: number; wanted: number; limit: number }
  | { type: 'volumes'; problems: VolumeProblem[] }
  | { type: 'volume-zone'; claim: string; volume: string; mismatch: Mismatch }
  | { type: 'device-claim'; claim: string }
  | { type: 'device-class'; claim: string; deviceClass: string }
  | { type: 'devices'; requests: DeviceSupply[] }
  | { type: 'devices-elsewhere'; claim: string; mismatches: Mismatch[] };

/** What one request of a claim finds on a node. */
export interface DeviceSupply {
  claim: string;
  request: string;
  deviceClass: string;
  wanted: number | 'all';
  matching: number;
  free: number;
}

/** In the trace, beside a binding. */
export interface BindingFacts {
  node: string;
  /** How many feasible nodes it chose from, and how many nodes it looked at to find them. */
  feasible: number;
  examined: number;
  /** The winner's total. Absent where there was no choice. */
  score: number | undefined;
}

/** In the trace, beside a failed attempt. */
export interface FailureFacts {
  nodes: number;
  /** How many nodes gave each reason. */
  reasons: { reason: string; count: number }[];
  preemption?: { node: string; victims: string[] };
}
