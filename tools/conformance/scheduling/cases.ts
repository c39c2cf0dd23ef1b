import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { JsonObject, KubeObject, Pod } from '../../../src/kube/types.ts';
import { KUBERNETES_VERSION } from '../reference/programs.ts';

export type SchedulerConfig = {
  apiVersion: string;
  kind: string;
  profiles: { schedulerName: string; plugins?: JsonObject; pluginConfig: JsonObject[] }[];
};

/** The part of an explanation that the real scheduler's log gives away. */
export interface Answer {
  feasible: string[];
  best: string[];
  scores?: Record<string, Record<string, number>>;
  message?: string;
  preemption?: { node: string; victims: string[] };
}

/** A cluster, perhaps a scheduler configuration, and pods to probe it with one at a time. */
export interface Case<Probe> {
  name: string;
  family: string;
  schedulerConfig?: SchedulerConfig;
  objects: KubeObject[];
  probes: Probe[];
}

export interface AnsweredProbe {
  pod: Pod;
  expected: Answer;
}

export type GeneratedCase = Case<KubeObject>;
export type RecordedCase = Case<AnsweredProbe>;

/** In a generated case, stands for the uid that the API server will give that object. */
export function uidOf(kind: string, namespace: string | undefined, name: string): string {
  return `@${kind}/${namespace}/${name}`;
}

/** In a generated case, the `deletionTimestamp` of an object that is to be deleted once it is created. */
export const TO_BE_DELETED = '@deleted';

export function readCases(file: string): RecordedCase[] {
  return (JSON.parse(gunzipSync(readFileSync(file)).toString()) as { cases: RecordedCase[] }).cases;
}

export function writeCases(file: string, cases: RecordedCase[]): void {
  writeFileSync(file, gzipSync(JSON.stringify({ kubernetes: KUBERNETES_VERSION, cases }), { level: 9 }));
}
