// The library: a cluster with everything included, running in this process.
import { Cluster, type ClusterOptions } from './cluster.ts';
import { cel } from './kube/cel/index.ts';
import { createOperators } from './operators/index.ts';
import { inProcessRenderers as renderers } from './render/in-process.ts';

/** A cluster with no nodes, and what a new real one has. */
export function createCluster(options: ClusterOptions = {}): Cluster {
  const plugins = [...createOperators(renderers), ...(options.plugins ?? [])];
  return new Cluster({
    ...options,
    plugins,
    renderers,
    tools: { cel: () => cel },
  });
}

export type { Cluster, ClusterOptions };
export { webhook } from './engine/admission/webhook.ts';
export type { AdmissionRequest, AdmissionResponse, WebhookOptions } from './engine/admission/webhook.ts';
export type { AdmissionHook, WriteRequest } from './engine/api/admission-hook.ts';
export type { Api, Context, User } from './engine/api/api.ts';
export { ApiError } from './engine/api/errors.ts';
export type { Kind } from './engine/api/kind.ts';
export { type Controller, type ControllerContext, watch } from './engine/controller.ts';
export type { Plugin } from './engine/plugin.ts';
export type { TraceEntry } from './engine/runtime/trace.ts';
export type { Explanation } from './engine/scheduler/index.ts';
export type { NodeInfo } from './engine/scheduler/cache/node-info.ts';
export { schedulerPresets } from './engine/scheduler/config/presets.ts';
export type { Refusal, SchedulerPlugin } from './engine/scheduler/plugin.ts';
export type { Snapshot } from './engine/state.ts';
export type { KindTypes, KubeObject, Manifest } from './kube/types.ts';
export type { CommandResult } from './kubectl/io.ts';
export { ManifestError, parseManifests } from './kube/manifests/index.ts';
export * from './builders/index.ts';
export { renderChart, templateChart, unpackChart } from './render/helm/index.ts';
export { buildKustomization, renderKustomization } from './render/kustomize/index.ts';
export * from './operators/templating/exports.ts';
export { spreadOf, type SpreadTable } from './insight/spread.ts';
export { type PodWhy, whyPod } from './insight/why/index.ts';
export * from './operators/tidb/exports.ts';
