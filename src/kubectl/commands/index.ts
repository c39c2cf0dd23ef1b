// The command table. A new command is one file, and one entry here.
import type { Command } from '../command.ts';
import { apply } from './apply.ts';
import { cordon, uncordon } from './cordon.ts';
import { create } from './create/index.ts';
import { remove } from './delete.ts';
import { get } from './get.ts';
import { annotate, label } from './label.ts';
import { patch } from './patch.ts';
import { run } from './run.ts';
import { scale } from './scale.ts';
import { taint } from './taint.ts';

export const COMMAND_GROUPS: Readonly<Record<string, readonly Command[]>> = {
  Looking: [get],
  Changing: [apply, create, run, patch, label, annotate, scale, remove],
  Nodes: [cordon, uncordon, taint],
};

export const ROOT: Command = {
  name: 'kubectl',
  summary: 'kubectl controls the Kubernetes cluster manager',
  subcommands: Object.values(COMMAND_GROUPS).flat(),
};
