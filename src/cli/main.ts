#!/usr/bin/env node
import { kubarium } from './kubarium.ts';
import { processTerminal } from './terminal.ts';

process.exitCode = await kubarium(process.argv.slice(2), processTerminal());
